package desktop

import "strings"

// The numbers of AT-SPI's states, roles and relations are the same in every toolkit. The names of roles are not.
const (
	stateChecked            = 4
	stateEditable           = 7
	stateEnabled            = 8
	stateExpandable         = 9
	stateExpanded           = 10
	stateFocused            = 12
	stateModal              = 16
	statePressed            = 20
	stateSelected           = 23
	stateSensitive          = 24
	stateShowing            = 25
	stateVisible            = 30
	stateManagesDescendants = 31
	stateReadOnly           = 43

	roleComboBox     = 11
	roleLabel        = 29
	roleMenu         = 33
	rolePageTab      = 37
	roleScrollBar    = 48
	roleScrollPane   = 49
	roleTableCell    = 56
	roleTerminal     = 60
	rolePushButton   = 43
	roleToggleButton = 62
	roleToolTip      = 64
	roleViewport     = 68

	relationLabelledBy = 2
)

// roles has AT-SPI's roles in the order of their numbers, each with its ARIA role unless that is generic.
var roles = strings.Fields(`
	invalid accelerator-label alert=alert animation=img arrow=img calendar=group canvas check-box=checkbox
	check-menu-item=menuitemcheckbox color-chooser=group column-header=columnheader combo-box=combobox date-editor=group
	desktop-icon=img desktop-frame dial=slider dialog=dialog directory-pane drawing-area file-chooser=dialog
	filler focus-traversable font-chooser=group frame=document glass-pane html-container icon=img image=img internal-frame=group label
	layered-pane list=list list-item=listitem menu=menu menu-bar=menubar menu-item=menuitem option-pane page-tab=tab page-tab-list=tablist panel
	password-text=textbox popup-menu=menu progress-bar=progressbar push-button=button radio-button=radio radio-menu-item=menuitemradio
	root-pane row-header=rowheader scroll-bar=scrollbar scroll-pane
	separator=separator slider=slider spin-button=spinbutton split-pane status-bar=status table=table table-cell=cell
	table-column-header=columnheader table-row-header=rowheader tearoff-menu-item=menuitem
	terminal=textbox text=textbox toggle-button=button tool-bar=toolbar tool-tip=tooltip tree=tree tree-table=treegrid unknown viewport window
	extended header=banner footer=contentinfo paragraph=paragraph ruler application=application autocomplete editbar=textbox embedded entry=textbox
	chart=figure caption=caption document-frame=document heading=heading page section redundant-object form=form link=link input-method-window
	table-row=row tree-item=treeitem document-spreadsheet=document document-presentation=document document-text=document
	document-web=document document-email=document comment=note list-box=listbox grouping=group
	image-map=img notification=alert info-bar=status level-bar=meter title-bar block-quote=blockquote audio video definition=definition article=article
	landmark=region log=log marquee=marquee math=math rating=meter timer=timer static math-fraction math-root subscript=subscript
	superscript=superscript description-list=list description-term=term description-value=definition footnote=note
	content-deletion=deletion content-insertion=insertion mark=mark suggestion push-button-menu=button switch=switch`)

func (o *object) roleNames() (tag, role string) {
	if int(o.role) >= len(roles) {
		return "unknown", "generic"
	}
	tag, role, mapped := strings.Cut(roles[o.role], "=")
	if !mapped {
		role = "generic"
	}
	return tag, role
}

func (o *object) tag() string {
	tag, _ := o.roleNames()
	return tag
}

// commonRole returns the ARIA role, which for some widgets depends on where they are.
func (o *object) commonRole() string {
	_, role := o.roleNames()
	switch {
	case o.isWindow() && role == "alert":
		return "alertdialog"
	case o.isWindow() && role == "document" && o.is(stateModal):
		return "dialog"
	case o.parent == nil || o.isWindow():
	case role == "menu" && o.inComboBox():
		return "listbox"
	case role == "menuitem" && o.inComboBox(), role == "listitem" && (o.inComboBox() || o.parent.commonRole() == "listbox"):
		return "option"
	case role == "button" && o.search(func(part *object) bool { return part.window == o.window && strings.HasSuffix(part.tag(), "-button") }) != nil:
		// GTK 4 wraps a menu's button in another with the same name.
		return "generic"
	case o.opensMenu():
		return "menuitem"
	}
	return role
}

func (o *object) isWindow() bool { return o.parent != nil && o.parent.parent == nil }

func (o *object) inComboBox() bool {
	for outer := o.parent; outer != nil; outer = outer.parent {
		if outer.role == roleComboBox {
			return true
		}
	}
	return false
}

// opensMenu reports whether the object is a menu's title. GTK 3 gives that the role of a menu, and the menu's items as children.
func (o *object) opensMenu() bool {
	if o.role != roleMenu || o.parent == nil || o.app.isGTK("4.") {
		return false
	}
	return o.parent.role == roleMenu || o.parent.tag() == "menu-bar"
}

func (o *object) isMenuItem() bool { return o.opensMenu() || strings.HasSuffix(o.tag(), "menu-item") }

func (o *object) isField() bool {
	_, role := o.roleNames()
	return role == "textbox" || role == "spinbutton"
}
