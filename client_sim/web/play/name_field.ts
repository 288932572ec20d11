const maxNameBytes = 64;

const byteLength = (text: string) => new TextEncoder().encode(text).length;

/** As many whole characters from the start of `text` as fit in `bytes` of UTF-8. */
function prefixOf(text: string, bytes: number): string {
  let prefix = "";
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (byteLength(prefix + segment) > bytes) {
      break;
    }
    prefix += segment;
  }
  return prefix;
}

/** Does what `maxlength` does, but in the server's bytes, and shows `note` when it cuts. */
export function limitName(field: HTMLInputElement, note: HTMLElement): void {
  const cut = () => {
    note.hidden = byteLength(field.value) <= maxNameBytes;
    if (!note.hidden) {
      // What was just typed or pasted ends at the caret.
      const caret = field.selectionEnd ?? field.value.length;
      const tail = prefixOf(field.value.slice(caret), maxNameBytes);
      const head = prefixOf(field.value.slice(0, caret), maxNameBytes - byteLength(tail));
      field.value = head + tail;
      field.setSelectionRange(head.length, head.length);
    }
  };
  // Changing the text would break off an input method's composition.
  field.addEventListener("input", (event) => (event as InputEvent).isComposing || cut());
  field.addEventListener("compositionend", cut);
}
