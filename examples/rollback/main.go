// Rollback is table tennis for two, over UDP, with no server. Each player's input takes
// effect at once, the other's is guessed, and the ticks run again when the truth comes.
// Up and Down move, and Escape quits. Start it twice:
//
//	go run ./rollback -player 0
//	go run ./rollback -player 1
package main

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"log"
	"net"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/ebitenloop"
	"github.com/gameloop-go/gameloop/netcode"
)

// Neither player gets over 8 ticks ahead of what they know of the other, so the other
// never lacks more than 16.
const repeated = 32

type packet struct {
	Stamp  netcode.PeerStamp
	Next   int64 // Inputs are those of the ticks before this one
	Inputs [repeated]int8
}

type game struct {
	loop  *gameloop.Loop
	peers *netcode.Peers
	conn  net.Conn
	me    int

	mu        sync.Mutex // for inputs, which the network's goroutine adds to
	inputs    [2]*netcode.Buffer[int8]
	settled   world // from true inputs alone
	settledTo int64
	guess     int8 // the other's last true input
}

func (g *game) listen() {
	data := make([]byte, 1500)
	for {
		var p packet
		n, err := g.conn.Read(data) // It fails while the other player is not there.
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if _, err := binary.Decode(data[:n], binary.BigEndian, &p); err != nil {
			continue
		}
		g.peers.Receive(0, p.Stamp)
		g.mu.Lock()
		for i, in := range p.Inputs {
			g.inputs[1-g.me].Put(p.Next-repeated+int64(i), in)
		}
		g.mu.Unlock()
	}
}

// UpdateFrame runs while the loop is held too.
func (*game) UpdateFrame(gameloop.Frame) error {
	if inpututil.IsKeyJustPressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	return nil
}

func (g *game) Update(tick gameloop.Tick, in *ebitenloop.Input) error {
	var move int8
	if in.Keys.Down(ebiten.KeyUp) {
		move--
	}
	if in.Keys.Down(ebiten.KeyDown) {
		move++
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.inputs[g.me].Put(tick.Index, move)
	return nil
}

// exchange runs in every frame, held or not. It sends our inputs, and returns the
// world as it would be if the guesses are right.
func (g *game) exchange() world {
	g.mu.Lock()
	defer g.mu.Unlock()
	p := packet{Stamp: g.peers.Stamp(0), Next: g.loop.NextTick()}
	for i := range p.Inputs {
		p.Inputs[i], _ = g.inputs[g.me].Get(p.Next - repeated + int64(i))
	}
	_ = binary.Write(g.conn, binary.BigEndian, p) // A packet that fails is one that was lost.

	predicted := g.settled
	for index := g.settledTo; index < p.Next; index++ {
		inputs, known := g.inputsOf(index)
		predicted.step(inputs)
		if known && index == g.settledTo {
			g.settle(predicted, inputs)
		}
	}
	g.peers.Confirm(0, g.settledTo)
	return predicted
}

func (g *game) inputsOf(index int64) (inputs [2]int8, known bool) {
	inputs[g.me], _ = g.inputs[g.me].Get(index)
	if inputs[1-g.me], known = g.inputs[1-g.me].Get(index); !known {
		inputs[1-g.me] = g.guess
	}
	return inputs, known
}

func (g *game) settle(w world, inputs [2]int8) {
	g.settled, g.settledTo, g.guess = w, g.settledTo+1, inputs[1-g.me]
	for _, buffer := range g.inputs {
		buffer.MoveTo(g.settledTo - repeated)
	}
	if g.settledTo%120 == 0 {
		fmt.Printf("tick %d: paddles %v, checksum %08x\n", g.settledTo, w.Paddles, crc32.ChecksumIEEE(fmt.Append(nil, w)))
	}
}

func main() {
	player := flag.Int("player", 0, "0 for the left, or 1 for the right")
	local := flag.String("listen", "", "our `address`; the default is 127.0.0.1:7000, or 7001 for player 1")
	remote := flag.String("peer", "", "the other's `address`; the default is the other of those")
	flag.Parse()
	if *player != 0 && *player != 1 {
		log.Fatal("-player must be 0 or 1")
	}
	defaults := [2]string{"127.0.0.1:7000", "127.0.0.1:7001"}
	if err := play(*player, cmp.Or(*local, defaults[*player]), cmp.Or(*remote, defaults[1-*player])); err != nil {
		log.Fatal(err)
	}
}

func play(player int, local, remote string) error {
	from, err := net.ResolveUDPAddr("udp", local)
	if err != nil {
		return err
	}
	g := &game{me: player, settled: newWorld(), inputs: [2]*netcode.Buffer[int8]{netcode.NewBuffer[int8](128), netcode.NewBuffer[int8](128)}}
	if g.conn, err = (&net.Dialer{LocalAddr: from}).DialContext(context.Background(), "udp", remote); err != nil {
		return err
	}
	defer g.conn.Close() //nolint:errcheck // UDP has nothing to flush.
	if g.loop, err = gameloop.New(gameloop.Config{}); err != nil {
		return err
	}
	if g.peers, err = netcode.NewPeers(g.loop, netcode.PeersConfig{}); err != nil {
		return err
	}
	go g.listen()
	ebiten.SetWindowTitle(fmt.Sprint("rollback: player ", player))
	return ebitenloop.Run(context.Background(), g.loop, g, ebitenloop.Config{})
}
