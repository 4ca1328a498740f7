package snapshot_test

import (
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/gameloop-go/gameloop"
	"github.com/gameloop-go/gameloop/looptest"
	"github.com/gameloop-go/gameloop/snapshot"
)

const script = `
local units, total = {}, 0
local spawner = coroutine.wrap(function()
	while true do
		local born = #units
		table.insert(units, {hp = 5, describe = function() return "unit " .. born end})
		coroutine.yield()
	end
end)
function update(push)
	spawner()
	for i = #units, 1, -1 do
		units[i].hp = units[i].hp - push
		total = total + #units[i].describe()
		if units[i].hp <= 0 then table.remove(units, i) end
	end
	score = total
end`

func TestALuaMachineRollsBack(t *testing.T) {
	const ticks = 40
	start := func() (*lua.LState, gameloop.Simulation[int, snapshot.State]) {
		machine := lua.NewState(lua.Options{RegistrySize: 256, CallStackSize: 16})
		t.Cleanup(machine.Close)
		equal(t, "the error", machine.DoString(script), nil)
		return machine, must(snapshot.Auto(machine, func(_ gameloop.Tick, push int) {
			equal(t, "the error", machine.CallByParam(lua.P{Fn: machine.GetGlobal("update")}, lua.LNumber(push)), nil)
		}))
	}
	push := func(tick gameloop.Tick) int { return int(tick.Index % 3) }
	straight, plain := start()
	for index := range int64(ticks) {
		plain.Update(gameloop.Tick{}, push(gameloop.Hz(60).Tick(index)))
	}
	rolled, g := start()
	equal(t, "the check", looptest.CheckDeterminism(g, gameloop.Hz(60), ticks, push), nil)
	equal(t, "the score", rolled.GetGlobal("score"), straight.GetGlobal("score"))
	equal(t, "there is a score", lua.LVAsNumber(rolled.GetGlobal("score")) > 0, true)
}
