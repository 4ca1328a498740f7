#include "go_asm.h"
#include "textflag.h"

// func Room(room, loop unsafe.Pointer)
TEXT ·Room(SB), NOSPLIT, $0-16
	MOVQ       room+0(FP), AX
	MOVQ       loop+8(FP), BX
	PREFETCHT0 (AX)
	LEAQ       const_LoopBytes(BX), CX

line:
	PREFETCHT0 (BX)
	ADDQ       $const_lineBytes, BX
	CMPQ       BX, CX
	JB         line
	RET
