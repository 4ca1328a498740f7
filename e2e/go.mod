module github.com/gameloop-go/gameloop/e2e

go 1.26.0

require (
	github.com/chromedp/cdproto v0.160.1
	github.com/chromedp/chromedp v0.24.0
	github.com/coder/websocket v1.8.15
	github.com/hajimehoshi/ebiten/v2 v2.10.6
	golang.org/x/mod v0.43.0
)

require (
	github.com/ebitengine/oto/v3 v3.5.0 // indirect
	github.com/jfreymuth/pulse v0.1.3 // indirect
	golang.org/x/text v0.42.0 // indirect
)

require (
	github.com/ebitengine/gomobile v0.0.0-20260820040257-d11f821a26a6 // indirect
	github.com/ebitengine/hideconsole v1.0.0 // indirect
	github.com/ebitengine/purego v0.11.3 // indirect
	github.com/jezek/xgb v1.1.1
	golang.org/x/image v0.45.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.51.0
)

require (
	github.com/gameloop-go/gameloop v0.0.0
	github.com/go-json-experiment/json v0.0.0-20260213210345-44df1a37e875 // indirect
)

replace github.com/gameloop-go/gameloop => ../
