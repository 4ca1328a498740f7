package main

import (
	"math"

	"example.com/game/vec"
	"example.com/physics"
)

type metres float32

type body struct {
	vec.Vec
	velocity vec.Vec
	height   metres
	trail    [2]float64
	spin     complex128
}

func products(a, b float64) (sum, product float64) {
	product = a * b // want fused
	return
}

//go:noinline
func apart(a, b float64) float64 { return a * b }

func (b *body) move(dt float64) {
	b.Vec = b.Add(b.velocity.Mul(dt))
	b.velocity.Damp(dt)
	b.Y -= b.velocity.X
	b.height = b.height*3 - 1 // want fused
	b.trail[0] = b.X / 4      // want fused
	b.trail[1] = -b.trail[0] + dt
	_, p := products(b.X, b.Y)
	p++
	var kick = p * dt // want fused
	push := func(by float64) { b.X += by + kick }
	push(b.Y * dt)                          // want fused
	b.X = (b.X*dt+1)*b.Y + math.Sin(b.X)*dt // want fused fused fused math
	b.Y = vec.Lerp(b.Y, b.X, dt)
}

func (b *body) unfixable(dt float64, engine *physics.Body) {
	engine.Step(dt)                // want dependency
	b.X += physics.Scaled(b.Y, dt) // want fused
	b.spin *= b.spin               // want fused
	b.Y = math.Tanh(b.Y)           // want math
}

func (b *body) fine(dt float64, n int) {
	b.X += float64(b.Y*dt) + b.X/3 + 2*b.Y + 3*0.1 + float64(n*n+1) + apart(b.X, dt)
	area := b.X * b.Y
	if n > 0 {
		area = math.Sqrt(area)
		b.trail[1] = dt * dt
	}
	b.height += metres(area)
	b.Y += b.trail[1]
	b.X = float64(int(b.X*dt) + 1)
}
