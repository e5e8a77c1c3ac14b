// Teaches Ace what lessons add to Markdown: front matter, YAML settings, fenced divs and TeX.

export function createLessonMode() {
  const { Mode } = ace.require("ace/mode/text");
  const { Tokenizer } = ace.require("ace/tokenizer");
  const conflict = { token: "invalid", regex: /^(?:<{7} .*|={7}|>{7} .*)$/ };
  /** @param {RegExp} end */
  const yamlUntil = (end) => [
    conflict,
    { token: "comment", regex: end, next: "start" },
    { token: "comment", regex: /(?:^|\s)#(?:\s.*)?$/ },
    { token: "variable", regex: /[\w-]+(?=:(?:\s|$))/ },
    { token: "string", regex: /"[^"]*"|\B'[^']*'|\$[^$]+\$/ },
    { token: "constant.numeric", regex: /\b\d+(?:\.\d+)*\b/ },
  ];
  /** @param {RegExp} end */
  const texUntil = (end) => [
    conflict,
    { token: "string", regex: end, next: "start" },
    { token: "support.function", regex: /\\(?:[a-zA-Z]+|.)/ },
    { defaultToken: "string" },
  ];
  const rules = {
    start: [
      conflict,
      { token: "comment", regex: /^\s*```+\s*\{?\.?ya?ml\}?\s*$/, next: "settings" },
      { token: "comment", regex: /^\s*```.*$/, next: "code" },
      { token: "keyword", regex: /^\s*:::.*$/ },
      { token: "markup.heading", regex: /^#{1,6}\s.*$/ },
      { token: "text", regex: /\\./ },
      { token: "string", regex: /\$\$/, next: "display" },
      { token: "string", regex: /\$(?=[^\s$](?:[^$]*[^\s$])?\$)/, next: "inline" },
      { token: "support.function", regex: /`[^`]+`/ },
      { token: "markup.bold", regex: /\*\*[^*]+\*\*/ },
      { token: "variable", regex: /!?\[[^\]]*\]\([^)]*\)|\{\{\w+\}\}/ },
    ],
    opening: [{ token: "comment", regex: /^---\s*$/, next: "front" }],
    front: yamlUntil(/^(?:---|\.\.\.)\s*$/),
    settings: yamlUntil(/^\s*```+\s*$/),
    code: [conflict, { token: "comment", regex: /^\s*```+\s*$/, next: "start" }],
    display: texUntil(/\$\$/),
    inline: texUntil(/\$|$/),
  };
  const tokenizer = new Tokenizer(rules);
  const mode = new Mode();
  mode.getTokenizer = () => ({
    /**
     * Only on the first line does `---` open the front matter.
     * @param {string} line
     * @param {string} state
     * @param {number} row
     */
    getLineTokens: (line, state, row) =>
      tokenizer.getLineTokens(line, row === 0 && line.startsWith("---") ? "opening" : state),
  });
  return mode;
}
