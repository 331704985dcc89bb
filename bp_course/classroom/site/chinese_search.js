// Cuts a query into the pieces that chinese_search.py indexes. That file defines HAN and GLOSSARY, longest term first.
var splitQuery = (query) => {
  const segmenter = Intl.Segmenter && new Intl.Segmenter("zh", { granularity: "word" });
  const pairs = (word) => (word.length < 3 ? [word] : [...word.slice(1)].map((next, place) => word[place] + next));
  const words = (text) => (segmenter ? [...segmenter.segment(text)].map((part) => part.segment) : [text]);
  const cut = (text) => {
    const term = GLOSSARY.find((term) => text.includes(term));
    return term ? [term, ...text.split(term).flatMap(cut)] : words(text).flatMap(pairs);
  };
  const pieces = (run) => {
    // Beside longer words, a single character is mostly a joining word, such as 和 or 的.
    const all = cut(run).filter(Boolean);
    const long = all.filter((piece) => piece.length > 1);
    return long.length ? long : pairs(run);
  };
  return query.split(HAN).flatMap((part) => (HAN.test(part) ? pieces(part) : part.match(/[\p{L}\p{N}_]+/gu) || []));
};
