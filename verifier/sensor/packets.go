package sensor

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"

	"github.com/guispec/guispec/verifier/trace"
)

// CaptureFile reads the packets of a pcap or pcapng file. A growing one is still being written, by tcpdump -U --immediate-mode, say.
func CaptureFile(ctx context.Context, path string, growing bool) (*Sensor, error) {
	const lag = 300 * time.Millisecond
	s, err := openFile(ctx, path, growing, lag, trace.Supply{Packets: true}, func(input io.Reader, s *Sensor) error { return readPackets(path, input, s) })
	if err == nil {
		s.covers = func(start, end time.Time) error {
			if s.latest.Before(start) || !growing && s.traffic.Packets[0].At.After(end) {
				return fmt.Errorf("%s %w", path, trace.ErrNotCovered)
			}
			return nil
		}
	}
	return s, err
}

type packetSource interface {
	ReadPacketData() ([]byte, gopacket.CaptureInfo, error)
	LinkType() layers.LinkType
}

func openCapture(input *bufio.Reader) (packetSource, error) {
	const sectionHeader = "\x0a\x0d\x0d\x0a"
	if magic, _ := input.Peek(len(sectionHeader)); string(magic) == sectionHeader {
		return pcapgo.NewNgReader(input, pcapgo.NgReaderOptions{WantMixedLinkType: true})
	}
	return pcapgo.NewReader(input)
}

func readPackets(name string, input io.Reader, s *Sensor) (err error) {
	defer func() {
		if damage := recover(); damage != nil {
			err = fmt.Errorf("%s is damaged: %v", name, damage)
		}
	}()
	source, err := openCapture(bufio.NewReader(input))
	if err != nil {
		return fmt.Errorf("%s is not a pcap or pcapng file: %w", name, err)
	}
	clients := map[[2]string]bool{}
	for number := 1; ; number++ {
		data, info, err := source.ReadPacketData()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("%s: packet %d is damaged or cut short: %w", name, number, err)
		}
		link := source.LinkType()
		if len(info.AncillaryData) > 0 {
			link, _ = info.AncillaryData[0].(layers.LinkType)
		}
		decoded := gopacket.NewPacket(data, link, gopacket.DecodeOptions{Lazy: true, NoCopy: true})
		if decoded.NetworkLayer() == nil && decoded.LinkLayer() == nil && number == 1 && decoded.ErrorLayer() != nil {
			return fmt.Errorf("%s has a link layer (%s) that guispec cannot read", name, link)
		}
		s.add(info.Timestamp, trace.Traffic{Packets: []trace.Packet{describe(decoded, info, clients)}})
	}
}

// describe takes sizes from the headers, since a capture may keep only the start of each packet.
// clients holds each pair of ends whose first was seen to open the connection. Of any other pair, the higher port is the client's.
func describe(decoded gopacket.Packet, info gopacket.CaptureInfo, clients map[[2]string]bool) trace.Packet {
	packet := trace.Packet{At: info.Timestamp}
	network := decoded.NetworkLayer()
	if network == nil {
		return packet
	}
	packet.From, packet.To = network.NetworkFlow().Src().String(), network.NetworkFlow().Dst().String()
	stated := 0
	switch header := network.(type) {
	case *layers.IPv4:
		stated = int(header.Length) - len(header.Contents)
	case *layers.IPv6:
		stated = int(header.Length)
	}
	// A packet that the network card is yet to split may state no length.
	packet.Bytes = stated
	if stated <= len(network.LayerPayload()) {
		packet.Bytes = len(network.LayerPayload()) + info.Length - info.CaptureLength
	}
	var from, to int
	opens, answers := false, false
	switch header := decoded.TransportLayer().(type) {
	case *layers.TCP:
		from, to, packet.Reset, packet.Bytes = int(header.SrcPort), int(header.DstPort), header.RST, packet.Bytes-4*int(header.DataOffset)
		opens, answers = header.SYN && !header.ACK, header.SYN && header.ACK
	case *layers.UDP:
		from, to, packet.Bytes = int(header.SrcPort), int(header.DstPort), packet.Bytes-len(header.Contents)
	default:
		return packet
	}
	packet.From, packet.To, packet.Bytes = net.JoinHostPort(packet.From, strconv.Itoa(from)), net.JoinHostPort(packet.To, strconv.Itoa(to)), max(packet.Bytes, 0)
	if opens || answers {
		clients[[2]string{packet.From, packet.To}], clients[[2]string{packet.To, packet.From}] = opens, answers
	}
	sent, known := clients[[2]string{packet.From, packet.To}]
	packet.Sent = sent || !known && from > to
	return packet
}
