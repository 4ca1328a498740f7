package ebitenloop

import "syscall/js"

const onDesktop = false

var document = js.Global().Get("document")

func isHidden() bool { return document.Truthy() && document.Get("hidden").Truthy() }
