package spec

import (
	"cmp"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/mapper"
)

// stub is a stub line.
type stub struct{ pattern, reply *expression }

func (l *loader) parseStub(rest fragment) {
	left, right, valid := l.assignment(rest, `stub "POST https://pay.example/*" = {status: 200, body: {paid: true}}`)
	if !valid {
		return
	}
	if parsed := (&stub{l.expression(left), l.expression(right)}); parsed.pattern != nil && parsed.reply != nil {
		l.spec.stubs = append(l.spec.stubs, parsed)
	}
}

var replyFields = map[string]*valueType{"status": intType, "headers": mapOf(textType), "body": anyType, "file": textType}

func (a *analyzer) stub(line *stub) {
	a.want(line.pattern, nil, "a pattern of requests must be a string", kindText)
	if literal, isLiteral := line.pattern.root.(*ast.StringNode); isLiteral {
		if _, err := mapper.ParseRequestPattern(literal.Value); err != nil {
			a.report(line.pattern.source, "%s", err)
		}
	}
	a.wantFields(line.reply, "a stub", replyFields)
}

// Stubs returns the stub lines by their patterns, in the order that Needs has them.
func (s *Spec) Stubs() []Mention {
	return mapped(s.stubs, func(line *stub) Mention { return Mention{line.pattern.source.oneLine(), line.pattern.source.place()} })
}

// Needs evaluates what the spec asks of a browser.
func (m *Model) Needs() (mapper.Needs, error) {
	needs := mapper.Needs{Fetches: slices.Contains(m.spec.builtIns, fetchFunction), Downloads: slices.Contains(m.spec.builtIns, downloadProperty)}
	for _, line := range m.spec.stubs {
		made, err := m.stub(line)
		if err != nil {
			return needs, err
		}
		needs.Stubs = append(needs.Stubs, made)
	}
	return needs, nil
}

func (m *Model) stub(line *stub) (made mapper.Stub, err error) {
	pattern, err := m.setting(line.pattern)
	if err != nil {
		return made, err
	}
	if made.Pattern, err = mapper.ParseRequestPattern(toText(pattern)); err != nil {
		return made, line.pattern.source.problem("%s", err)
	}
	fields, reply, err := m.message(line.reply)
	if err != nil {
		return made, err
	}
	source := line.reply.source
	if made.Status, _ = cmp.Or[any](fields["status"], http.StatusOK).(int); made.Status < http.StatusOK || made.Status > 599 {
		return made, source.problem("a status is a whole number from 200 to 599")
	}
	if fields["file"] != nil {
		if fields["body"] != nil {
			return made, source.problem("a stub has a body or a file, not both")
		}
		path := source.resolvePath(toText(fields["file"]))
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return made, source.problem("there is no file %s to answer with", path)
		} else if info.Size() > mapper.LargestBody {
			return made, source.problem("%s is too large to answer with: the limit is %d MB", path, mapper.LargestBody>>20)
		}
		if reply.Body, err = os.ReadFile(path); err != nil {
			return made, source.problem("%s", err)
		}
		reply.defaultType(mime.TypeByExtension(filepath.Ext(path)))
	}
	made.Headers, made.Body = reply.Headers, reply.Body
	return made, nil
}
