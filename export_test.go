package gameloop

// LoseBeat makes the next frame run every stage, even where keepBeat would do.
func (l *Loop) LoseBeat() { l.onBeat = false }
