// What the host tells the kernels. Both cgo and nvcc read this file, so the two cannot disagree.
#ifndef LNCAST_OPS_H
#define LNCAST_OPS_H

enum {
	WARP = 32,
	THREADS = 256,              // in every block
	TILE = 32,                  // the side of the part of a product that one block makes
	SLAB = 128,                 // the depth that a block multiplies at a time
	UPDATE_SPAN = 4 * THREADS,  // the elements that one block updates
};

enum {
	// Ops of run_rows, which make a row of their outputs from that row of their inputs, or from whole inputs.
	OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_GATE, OP_TIMES_SIGN, OP_SIGMOID_GRAD,
	OP_COPY, OP_ZERO, OP_SIGMOID, OP_ROW_SUM, OP_ROW_DOT, OP_CUTOFF, OP_NORM, OP_NORM_GRAD, OP_CROSS_ENTROPY,
	OP_UNIFORM, OP_CHOOSE, OP_SMALL_PRODUCT, OP_SPARSE_MUL, OP_SCATTER, OP_ADD_SPARSE_ROW,
	// The op of run_products.
	OP_PRODUCT,
	// Ops of run_updates.
	OP_ASSIGN, OP_ADAM, OP_RMSPROP,
};

// Element (i, j) of a View is i*row_step + j*col_step floats past its address. A step of 0 repeats.
// An absent operand has the address 0.
typedef struct {
	unsigned long long address;
	int row_step, col_step;
} View;

// Entry is a stored element of a sparse matrix.
typedef struct {
	int col;
	float value;
} __attribute__((aligned(8))) Entry;

// The places in Op.in of what sparse ops read after their dense input.
enum { IN_NUMBERS = 1, IN_OFFSETS, IN_ENTRIES };

// Optimiser holds the constants of Adam or of RMSprop, whose decay is beta2.
typedef struct {
	float rate, epsilon, beta1, rest1, log_beta1, beta2, rest2, log_beta2, clip;
} Optimiser;

typedef struct {
	View out[3], in[4];
	int code;
	int rows, cols;  // of the result, or of the input if the op reduces each row
	int depth;       // the terms of a dense product's sum, or the rows that a scatter reads
	int count;       // the rows of a sparse matrix, the k of a cutoff, the n of a choice, or the slabs in a part
	int relu;
	unsigned key[2];
	float factor;    // of a sparse row
	Optimiser optimiser;
} Op;

// Block is the work of one block of threads: piece number index of ops[first : first+count].
typedef struct {
	int first, count, index;
	int team;  // the threads that share a row: a power of two from WARP to THREADS
} Block;

#endif
