// The streams of kernels.Key: Threefry-2x32 with 20 rounds.

struct Key {
	unsigned a, b;
};

DEVICE void mix(Key &x, int turn) {
	x.a += x.b;
	x.b = (x.b << turn | x.b >> (32 - turn)) ^ x.a;
}

DEVICE Key threefry(Key key, unsigned a, unsigned b) {
	const unsigned schedule[3] = {key.a, key.b, key.a ^ key.b ^ 0x1bd11bdau};
	Key x = {a + key.a, b + key.b};
#pragma unroll
	for (unsigned group = 0; group < 5; group++) {
		bool even = group % 2 == 0;
		mix(x, even ? 13 : 17);
		mix(x, even ? 15 : 29);
		mix(x, even ? 26 : 16);
		mix(x, even ? 6 : 24);
		x.a += schedule[(group + 1) % 3];
		x.b += schedule[(group + 2) % 3] + group + 1;
	}
	return x;
}

// stream returns the op's key for the step that its input counts.
DEVICE Key stream(const Op &op) {
	unsigned long long step = (unsigned long long)Row(op.in[0], 0)[0];
	return threefry(Key{op.key[0], op.key[1]}, (unsigned)step, (unsigned)(step >> 32));
}

DEVICE unsigned permute(Key key, unsigned i, unsigned n) {
	int half = max(2, (33 - __clz(n - 1)) / 2);
	unsigned mask = (1u << half) - 1;
	do {
		unsigned left = i >> half, right = i & mask;
#pragma unroll 1
		for (unsigned round = 0; round < 6; round++) {
			unsigned next = (left + threefry(key, right, round).a) & mask;
			left = right, right = next;
		}
		i = left << half | right;
	} while (i >= n);
	return i;
}
