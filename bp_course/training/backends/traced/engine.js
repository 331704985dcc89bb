// Keeps the compiled programs, and hands them their arrays. All the arrays of one call lie in one block of memory.
(() => {
  const EXP = Float64Array.from({ length: 2 * 746 * 64 + 1 }, (_, k) => Math.exp(k / 64 - 746));
  const programs = [];
  return {
    add: source => programs.push(new Function(`return (${source})`)()(EXP)) - 1,
    call(memory, program, name, ends, numbers) {
      programs[program][name](...ends.map((end, i) => memory.subarray(i ? ends[i - 1] : 0, end)), ...numbers);
    },
    callOnProxy(proxy, request) {
      const buffer = proxy.getBuffer("f64");
      try {
        this.call(buffer.data, ...JSON.parse(request));
      } finally {
        buffer.release();
      }
    },
  };
})()
