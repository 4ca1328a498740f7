package compare

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os/exec"
	"sync/atomic"
)

// A busyProcess runs Burn. It speaks only when asked, as waking this process
// during a turn would make Linux delay the contenders.
type busyProcess struct {
	questions io.WriteCloser
	answers   io.Reader
	answer    [8]byte
}

func (l *load) startProcess(ctx context.Context, command []string) (err error) {
	if len(command) == 0 {
		return errors.New("no command to run")
	}
	p, cmd := new(busyProcess), exec.CommandContext(ctx, command[0], command[1:]...)
	if p.questions, err = cmd.StdinPipe(); err != nil {
		return err
	}
	if p.answers, err = cmd.StdoutPipe(); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	l.processes = append(l.processes, p)
	l.running.Go(func() { _ = cmd.Wait() })
	return nil
}

// workDone repeats the last answer if the process has gone.
func (p *busyProcess) workDone() int64 {
	_, _ = p.questions.Write(p.answer[:1])
	_, _ = io.ReadFull(p.answers, p.answer[:])
	return int64(binary.LittleEndian.Uint64(p.answer[:]))
}

// Burn spins until input ends, so that a busy process cannot outlive its parent. It
// answers each byte of input with the units of work done.
func Burn(input io.Reader, output io.Writer) error {
	var stopped atomic.Bool
	var done atomic.Int64
	defer stopped.Store(true)
	go spin(&stopped, func() { done.Add(1) })
	for question := make([]byte, 1); ; {
		if _, err := io.ReadFull(input, question); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := binary.Write(output, binary.LittleEndian, done.Load()); err != nil {
			return err
		}
	}
}
