export function element<Type extends HTMLElement>(id: string, type: new () => Type): Type {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`the page has no ${type.name} called ${id}`);
  }
  return found;
}

/** Leaves the element alone if nothing has changed, since this runs in every frame. */
export function setText(id: string, text: string | number): void {
  const target = element(id, HTMLElement);
  if (target.textContent !== String(text)) {
    target.textContent = String(text);
  }
}
