export interface Searchable {
  label: string;
  group?: string;
  description?: string;
}

function plain(text: string): string {
  return text.toLowerCase().replaceAll("_", " ").trim();
}

/** Lower is better. */
function rank(label: string, query: string, words: string[]): number {
  if (label === query) return 0;
  if (label.startsWith(query)) return 1;
  return words.every((word) => label.includes(word)) ? 2 : 3;
}

/** The items that have every word of the query, those with the closest labels first. */
export function search<Item extends Searchable>(items: Item[], typed: string): Item[] {
  const query = plain(typed);
  if (query === "") return items;
  const words = query.split(/\s+/);
  return items
    .filter((item) => {
      const text = plain(`${item.label} ${item.group ?? ""} ${item.description ?? ""}`);
      return words.every((word) => text.includes(word));
    })
    .map((item) => ({ item, rank: rank(plain(item.label), query, words) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
