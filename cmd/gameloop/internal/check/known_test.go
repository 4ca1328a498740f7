package check

import "testing"

func TestWhichOfEbitenginesCallsAreHazards(t *testing.T) {
	for name, want := range map[string]bool{
		".IsKeyPressed": true, ".IsStandardGamepadLayoutAvailable": true, ".IsFullscreen": true, ".WindowSize": true, ".Monitor": true,
		"/audio.Player.IsPlaying": true, "/audio.Player.Position": true, "/audio.Context.IsReady": true,
		".SetFullscreen": false, ".SetWindowSize": false, ".NewImage": false, "/audio.Player.Play": false, ".GeoM.IsInvertible": false,
	} {
		found := false
		for _, k := range known {
			found = found || k.names.MatchString(ebitengine+name)
		}
		if found != want {
			t.Errorf("ebiten%s is a hazard: %v", name, found)
		}
	}
}
