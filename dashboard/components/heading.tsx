import type { ComponentChildren } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import { screenOf } from '../place.ts';
import { WorkspaceContext } from '../workspace.ts';

let lastScreen: string | undefined;

interface Props {
  /** Also the tab's title, which a browser keeps in its history, so it never names a student. */
  title: string;
  /** Shown in place of the title. */
  text?: string;
  about?: ComponentChildren;
  /** The page's actions. */
  children?: ComponentChildren;
}

/** Takes the focus on a move to another page, as a page load would, but not on a change of filter. */
export function Heading({ title, text = title, about, children }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  // The place on screen. The URL changes a moment sooner, while the last page can still render.
  const place = useContext(WorkspaceContext)?.place;
  useLayoutEffect(() => {
    document.title = `${title} · Cohortwise`;
    if (!place) return;
    if (lastScreen && lastScreen !== screenOf(place)) {
      heading.current?.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
    lastScreen = screenOf(place);
  });
  return (
    <div class="heading">
      <div>
        <h1 ref={heading} tabIndex={-1}>
          {text}
        </h1>
        {about && <p class="about">{about}</p>}
      </div>
      {children && <div class="actions">{children}</div>}
    </div>
  );
}

/** For a control that goes away once used, and would take the focus with it. */
export function focusHeading(): void {
  document.querySelector('h1')?.focus();
}
