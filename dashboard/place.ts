// Where the user is. It all lives in the URL's fragment, which a browser sends to no server and puts in no referrer.
import { useLayoutEffect, useState } from 'preact/hooks';

const VIEWS = ['overview', 'students', 'runs', 'reads'] as const;
const KEYS = [
  'dataset',
  'term',
  'group',
  'change',
  'label',
  'level',
  'search',
  'day',
  'page',
  'student',
  'run',
] as const;

export type View = (typeof VIEWS)[number];
export type Place = { view?: View } & { [Key in (typeof KEYS)[number]]?: string };

function currentPlace(): Place {
  const [path, ...query] = location.hash.split('?');
  const given = new URLSearchParams(query.join('?'));
  const view = VIEWS.find((each) => path === `#/${each}`);
  return { view, ...Object.fromEntries(KEYS.map((key) => [key, given.get(key) || undefined])) };
}

export function hrefTo(place: Place): string {
  const query = String(new URLSearchParams(KEYS.flatMap((key) => (place[key] ? [[key, place[key]]] : []))));
  return `#/${place.view ?? ''}${query && `?${query}`}`;
}

export function go(place: Place): void {
  location.hash = hrefTo(place);
}

/** Moves without a step in the history. */
export function replacePlace(place: Place): void {
  location.replace(hrefTo(place));
}

/** The same for two places that differ only in their filters. */
export function screenOf({ view, student, run }: Place): string {
  return JSON.stringify([view, view === 'students' && student, run]);
}

export function usePlace(): Place {
  const [place, setPlace] = useState(currentPlace);
  useLayoutEffect(() => {
    const update = () => setPlace(currentPlace());
    // Not hashchange, which is queued: the next input could come first, and build on the place before.
    addEventListener('popstate', update);
    return () => removeEventListener('popstate', update);
  }, []);
  return place;
}

/** A URL can be edited by hand, so a filter is used only if it is one of its choices. */
export function oneOf<Choice extends string>(choices: readonly Choice[], given?: string): Choice | undefined {
  return choices.find((choice) => choice === given);
}
