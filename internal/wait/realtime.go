//go:build !faketime

package wait

const fakeTime = false
