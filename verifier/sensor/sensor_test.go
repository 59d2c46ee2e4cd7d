package sensor

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
	"go.uber.org/goleak"

	"github.com/guispec/guispec/verifier"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var noon = time.Date(2026, 1, 31, 12, 0, 0, 0, time.UTC)

func saved(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// measured closes the sensor, and returns what it had in the minute from a time, or the error.
func measured(t *testing.T, from time.Time, s *Sensor, err error) string {
	if err != nil {
		return fmt.Sprint(verifier.IsInputError(err), err)
	}
	defer s.Close()
	traffic, err := s.Between(t.Context(), from, from.Add(time.Minute))
	var items []string
	for _, sample := range traffic.Samples {
		items = append(items, fmt.Sprint(sample.At.Sub(from), "=", sample.Value))
	}
	for _, packet := range traffic.Packets {
		items = append(items, fmt.Sprint(packet.From, " ", packet.Sent, packet.Bytes, packet.Reset))
	}
	return fmt.Sprint(items, err)
}

func TestValuesFiles(t *testing.T) {
	for content, want := range map[string]string{
		"2026-01-31T12:00:00.25Z,1.5\n1769860801,2\n1769860802500,3\n1769860803000000000,4\n1769869999,5": "[250ms=1.5 1s=2 2.5s=3 3s=4] <nil>",
		"\ufeff\"time\";volts;Power\r\n# a note\r\n\r\n2026-01-31 13:00:01+01:00;5;1,5\r\n":               "[1s=1.5] <nil>",
		"time\tW\r1769860801\t7\r":       "[1s=7] <nil>",
		"time,power\n1769860801,high\n":  `file:2: "high" is not a number`,
		"power,time\n,\n2,1769860801\n":  "[1s=2] <nil>",
		"1769860801,\"1,201.5\"\n":       `"1,201.5" is not a number`,
		"time,power\n1769860801,1,5\n":   "this row has 3 cells, and the first has 2",
		"time,power,\xb0C\n":             "file:1:12: this is not UTF-8",
		"time,volts,watts\n":             "no column is called power",
		"0.5,1\n":                        `file:1: "0.5" is not a time of day`,
		"1769860801,1\n1769860802\n":     "file:2: a row needs a time and a value",
		"1769860801,1\n1769860802,NaN\n": `file:2: "NaN" is not a number`,
	} {
		s, err := ValuesFile(t.Context(), "power", saved(t, content), false)
		if got := measured(t, noon, s, err); !strings.Contains(got, want) || strings.HasPrefix(got, "false") {
			t.Errorf("%q gives %s, want %s", content, got, want)
		}
	}
}

func TestAGrowingFileIsAwaited(t *testing.T) {
	path, from := saved(t, "time,power\n"), time.Now().Truncate(time.Second)
	s, err := ValuesFile(t.Context(), "power", path, true)
	go func() {
		file, _ := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
		defer file.Close()
		fmt.Fprintf(file, "%d,1", from.Unix()+1)
		time.Sleep(30 * time.Millisecond)
		fmt.Fprintf(file, "2\n%d,3\n", from.Unix()+60)
	}()
	if got := measured(t, from, s, err); got != "[1s=12] <nil>" {
		t.Error(got)
	}
}

func TestCommands(t *testing.T) {
	for script, want := range map[string]string{
		"echo 1769860801,2; exec sleep 60": "[1s=2] <nil>", "echo warm": `the output of sh:1: "warm" is not a number`,
		"echo no meter >&2; exit 3": "the probe power: sh: exit status 3: no meter", "exec sleep 60": "printed no value",
	} {
		startup := time.Minute
		if want == "printed no value" {
			startup = 50 * time.Millisecond
		}
		s, err := Command(t.Context(), "power", []string{"sh", "-c", script}, "", startup)
		if got := measured(t, noon, s, err); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", script, got, want)
		}
	}
}

func TestACommandThatEndsRunsAgain(t *testing.T) {
	s, err := Command(t.Context(), "power", []string{"echo", "7"}, "", time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if err := s.once(t.Context(), func() bool { return s.count == 3 }); err != nil || s.traffic.Samples[2].Value != 7 {
		t.Error(err)
	}
}

// capture has a connection from a low port to a high one, whose packets are cut short, and one that began earlier.
func capture(t testing.TB, ng bool) []byte {
	var file bytes.Buffer
	plain := pcapgo.NewWriter(&file)
	write, flush := plain.WritePacket, func() error { return nil }
	if ng {
		writer, _ := pcapgo.NewNgWriter(&file, layers.LinkTypeEthernet)
		write, flush = writer.WritePacket, writer.Flush
	} else if err := plain.WriteFileHeader(96, layers.LinkTypeEthernet); err != nil {
		t.Fatal(err)
	}
	for index, segment := range []layers.TCP{{SrcPort: 900, DstPort: 8080, SYN: true}, {SrcPort: 8080, DstPort: 900, ACK: true}, {SrcPort: 8080, DstPort: 900, RST: true}, {SrcPort: 50000, DstPort: 443, ACK: true}} {
		buffer, address, hardware := gopacket.NewSerializeBuffer(), net.IPv4(127, 0, 0, 1), make(net.HardwareAddr, 6)
		err := gopacket.SerializeLayers(buffer, gopacket.SerializeOptions{FixLengths: true},
			&layers.Ethernet{SrcMAC: hardware, DstMAC: hardware, EthernetType: layers.EthernetTypeIPv4},
			&layers.IPv4{Version: 4, Protocol: layers.IPProtocolTCP, SrcIP: address, DstIP: address}, &segment, gopacket.Payload(make([]byte, index%2*1000)))
		kept := buffer.Bytes()[:min(len(buffer.Bytes()), 96)]
		if err != nil || write(gopacket.CaptureInfo{Timestamp: noon, CaptureLength: len(kept), Length: len(buffer.Bytes())}, kept) != nil || flush() != nil {
			t.Fatal("the packet was not written", err)
		}
	}
	return file.Bytes()
}

func TestCaptureFiles(t *testing.T) {
	const packets = "[127.0.0.1:900 true 0 false 127.0.0.1:8080 false 1000 false 127.0.0.1:8080 false 0 true 127.0.0.1:50000 true 1000 false] <nil>"
	whole := string(capture(t, false))
	for _, test := range []struct {
		content, want string
		from          time.Time
	}{
		{whole, packets, noon}, {string(capture(t, true)), packets, noon}, {whole[:len(whole)-5], "packet 4 is damaged or cut short", noon},
		{"hello", "is not a pcap or pcapng file", noon}, {whole, "has no packet from the time of the string", noon.Add(time.Hour)}, {whole, "has no packet from the time of the string", noon.Add(-time.Hour)},
	} {
		s, err := CaptureFile(t.Context(), saved(t, test.content), false)
		if got := measured(t, test.from, s, err); !strings.Contains(got, test.want) {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

func FuzzPackets(f *testing.F) {
	f.Add(capture(f, false))
	f.Add(capture(f, true))
	f.Fuzz(func(t *testing.T, content []byte) {
		s := &Sensor{}
		_ = readPackets("file", bytes.NewReader(content), s)
		if s.count > len(content) {
			t.Error("there are more packets than bytes")
		}
	})
}
