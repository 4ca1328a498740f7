package graph

// Packages rollback, replay and looptest take any game and any state. These let them tell those of package snapshot.

// A Holder is a Save, for a type to embed. It adds nothing to that type's API.
type Holder struct{ save Save }

func (h *Holder) held() *Save { return &h.save }

// SaveIn returns the Save of a state that embeds a Holder, or nil.
func SaveIn(state any) *Save {
	if holder, is := state.(interface{ held() *Save }); is {
		return holder.held()
	}
	return nil
}

// An Owner has a World, for a game to embed.
type Owner struct{ World *World }

func (o Owner) owned() *World { return o.World }

// WorldIn returns the World of a game that embeds an Owner, or nil.
func WorldIn(game any) *World {
	if owner, is := game.(interface{ owned() *World }); is {
		return owner.owned()
	}
	return nil
}

// CheckRestore returns why a game cannot restore a state, if it is one that can say.
func CheckRestore(game, state any) error {
	world, save := WorldIn(game), SaveIn(state)
	if world == nil || save == nil {
		return nil
	}
	return world.Check(save)
}

// SaveErr returns why a state is not whole, if it is one that can say.
func SaveErr(state any) error {
	if save := SaveIn(state); save != nil {
		return save.err
	}
	return nil
}

// ListState returns the listing of any state of a game.
func ListState[S any](game any, state *S) (*Listing, error) {
	world, save := WorldIn(game), SaveIn(state)
	if save != nil && world == nil {
		world = save.world
	}
	if world == nil || save == nil {
		return Of(state).List(), nil
	}
	return world.ListSave(save)
}
