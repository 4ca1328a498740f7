package shape

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	library    = "github.com/gameloop-go/gameloop"
	ebitengine = "github.com/hajimehoshi/ebiten/v2"
)

// notState names structs that are no part of any game's state, by package. A package with no names has none that
// is, and neither have those below it. Writing old bytes into one of these would corrupt it.
var notState = map[string][]string{
	"sync":         {"Mutex", "RWMutex", "WaitGroup", "Cond"},
	"time":         {"Timer", "Ticker", "Location"},
	"os":           {"File", "Root", "Process"},
	"io":           {"PipeReader", "PipeWriter"},
	"embed":        {"FS"},
	"reflect":      {"rtype"},
	"regexp":       {"Regexp"},
	"weak":         {"Pointer"},
	"context":      nil,
	"crypto/tls":   nil,
	"database/sql": {"DB", "Conn", "Tx", "Stmt", "Rows"},
	"log":          nil,
	"net/http":     nil,
	"syscall/js":   nil,
	"testing":      nil,

	"golang.org/x/image/font":      nil,
	"github.com/go-text":           nil,
	"github.com/golang/freetype":   nil,
	"github.com/ebitengine/oto/v3": nil,
	"github.com/rs/zerolog":        nil,
	"github.com/sirupsen/logrus":   nil,
	"go.uber.org/zap":              nil,

	ebitengine:               {"Image", "Shader"},
	ebitengine + "/audio":    nil,
	ebitengine + "/internal": nil,
	ebitengine + "/text":     nil,

	library:                     {"Loop", "Party", "Engine", "systemClock", "standardClock"},
	library + "/audiosync":      {"Song", "RateControl"},
	library + "/ebitenloop":     {"Wrapper", "Overlay", "Driver"},
	library + "/internal/graph": {"World", "Save"},
	library + "/looptest":       {"Clock", "Display", "Network", "Machine", "Link"},
	library + "/netcode":        {"Client", "Cues", "Easer", "Remote", "Playout", "Predictor", "Snapshots"},
	library + "/record":         {"Recorder"},
	library + "/replay":         {"Recorder", "Player", "Scrubber"},
	library + "/rollback":       {"Session", "Spectator"},
	library + "/scheduler":      {"Scheduler", "Room"},
	library + "/snapshot":       {"simulation"},
}

// A connection is a socket, a file or the like, of any library.
type connection interface {
	Close() error
	SetReadDeadline(time.Time) error
}

// A listener has a deadline of one kind only.
type listener interface {
	Close() error
	SetDeadline(time.Time) error
}

func roleOf(t reflect.Type) Role {
	switch {
	case t.Kind() != reflect.Struct:
		return State
	case t == reflect.TypeFor[sync.Pool]():
		return Pool
	case t == reflect.TypeFor[reflect.Value]():
		return Reflected
	case t == reflect.TypeFor[sync.Map]():
		return Refused
	case isListed(t), HasOwn[connection](t), HasOwn[listener](t), HasOwn[context.Context](t), t.PkgPath() == "net" && Has[connection](t):
		return LeftAlone
	}
	return State
}

func isListed(t reflect.Type) bool {
	if names := notState[t.PkgPath()]; names != nil {
		return slices.Contains(names, nameOf(t))
	}
	for path := t.PkgPath(); path != ""; path = path[:max(strings.LastIndex(path, "/"), 0)] {
		if names, listed := notState[path]; listed && names == nil {
			return true
		}
	}
	return false
}

// nameOf returns a type's name, without any type arguments.
func nameOf(t reflect.Type) string {
	name, _, _ := strings.Cut(t.Name(), "[")
	return name
}

// Has reports whether a pointer to t has the methods of an interface.
func Has[Interface any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[Interface]())
}

// HasOwn is Has, but false for methods that may be those of an embedded field, and cover only that.
func HasOwn[Interface any](t reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if field.Anonymous && (Has[Interface](field.Type) || field.Type.Implements(reflect.TypeFor[Interface]())) {
				return false
			}
		}
	}
	return Has[Interface](t)
}

// trueType is a field's type, but for an atomic.Pointer, which keeps the type of its pointer in another field.
func trueType(of reflect.Type, field reflect.StructField) reflect.Type {
	if of.PkgPath() == "sync/atomic" && nameOf(of) == "Pointer" && field.Type.Kind() == reflect.UnsafePointer {
		return of.Field(0).Type.Elem()
	}
	return field.Type
}
