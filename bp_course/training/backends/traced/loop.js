// The loops over runs, epochs and samples. tracing.py fills in the names that begin with a dollar sign.
// The arguments are those of compiled/loop.py, with every array flat.
EXP => {
  // Plain arrays, which V8 keeps as floats if they start so. Beside WebAssembly, it checks each use of a typed array.
  const floats = length => Array.from({ length }, () => 0.5);
  const [x, t, w, step, rule, tally] = [$inputs, $outputs, $parameters, $parameters, 2, 2].map(floats);

  // For the sample x, t and the weights w: adds its error to tally[0], and keeps the largest residual in tally[1].
  function measure() {
    let k, r;
    $measure
  }

  // The same, and then step ← −rule[0] ∂E/∂w + rule[1] step.
  function learn() {
    let k, r;
    $learn
  }

  function move() {
    $move
  }

  function read(into, table, row) {
    for (let i = 0; i < into.length; i++) into[i] = table[row * into.length + i];
  }

  function write(from, table, row) {
    for (let i = 0; i < from.length; i++) table[row * from.length + i] = from[i];
  }

  function evaluate(results, gradients, weights, X, T) {
    const runs = results.length / 2, samples = X.length / $inputs;
    rule[0] = -1, rule[1] = 1; // so that the step adds up the gradients
    for (let run = 0; run < runs; run++) {
      read(w, weights, run);
      tally[0] = tally[1] = 0;
      if (gradients.length) step.fill(0);
      for (let sample = 0; sample < samples; sample++) {
        read(x, X, sample), read(t, T, sample);
        if (gradients.length) learn(); else measure();
      }
      results[run] = tally[0], results[runs + run] = tally[1];
      if (gradients.length) write(step, gradients, run);
    }
  }

  function descend(weights, steps, seen, snapshots, X, T, orders, rates, momenta, batchSize, lastBatchOnly) {
    const runs = rates.length, epochs = seen.length / runs / 2, samples = X.length / $inputs;
    for (let run = 0; run < runs; run++) {
      read(w, weights, run), read(step, steps, run);
      rule[0] = rates[run];
      for (let epoch = 0; epoch < epochs; epoch++) {
        const order = (epoch * samples) % orders.length;
        for (let start = 0; start < samples; start += batchSize) {
          if (start === 0 || lastBatchOnly) tally[0] = tally[1] = 0;
          rule[1] = momenta[run];
          for (let place = start; place < start + batchSize && place < samples; place++) {
            const sample = orders[order + place] | 0;
            read(x, X, sample), read(t, T, sample);
            learn();
            rule[1] = 1;
          }
          move();
        }
        seen[epoch * runs + run] = tally[0], seen[(epochs + epoch) * runs + run] = tally[1];
        if (snapshots.length) write(w, snapshots, epoch * runs + run);
      }
      write(w, weights, run), write(step, steps, run);
    }
  }

  return { evaluate, descend };
}
