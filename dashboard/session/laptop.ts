// Under `cohortwise serve`, the token comes in the fragment of the URL that it prints.
import { Failure } from '../failure.ts';
import type { Session } from './session.ts';

const TOKEN = 'cohortwise.token';
const VIEW_AS = 'cohortwise.view-as';

export function laptopSession(): Session {
  takeToken();
  // Pasting a new address into an open tab changes only the fragment, which loads nothing.
  addEventListener('popstate', () => takeToken() && location.reload());
  return {
    async headers() {
      const token = sessionStorage.getItem(TOKEN);
      if (!token) throw new Failure(401, 'Open the address that “cohortwise serve” printed, token and all.');
      return {
        authorization: `Bearer ${token}`,
        'cohortwise-view-as': sessionStorage.getItem(VIEW_AS) ?? 'role=admin',
      };
    },
    whenEnded: 'This tab’s token is no longer valid. Open the address that “cohortwise serve” last printed.',
    account: null,
  };
}

/** The token's holder is the admin, and may look through a lesser role's eyes. The server applies it. */
export function viewAs(role: string, groups: string[] = []): void {
  keepRole(role, groups);
  history.replaceState(null, '', '/');
  location.reload();
}

function keepRole(role: string, groups: string[]): void {
  sessionStorage.setItem(VIEW_AS, String(new URLSearchParams([['role', role], ...groups.map((g) => ['group', g])])));
}

function takeToken(): boolean {
  if (!location.hash.startsWith('#token=')) return false;
  const given = new URLSearchParams(location.hash.slice(1));
  // A header cannot carry what a careless copy may add, such as a closing quotation mark.
  sessionStorage.setItem(TOKEN, /^[\w-]*/.exec(given.get('token') ?? '')?.[0] ?? '');
  keepRole(given.get('role') ?? 'admin', given.getAll('group'));
  history.replaceState(null, '', '/');
  return true;
}
