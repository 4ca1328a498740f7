//go:build android || ios || nintendosdk || playstation5

package ebitenloop

const onDesktop = false

// isHidden is false, as Ebitengine does not call a game that is.
func isHidden() bool { return false }
