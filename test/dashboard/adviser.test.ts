import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import {
  button,
  describeDashboard,
  eventually,
  expectAccessible,
  exportOf,
  focused,
  idsOn,
  link,
  see,
} from './support.ts';

const MARKUP = '<b>x</b>';
const ODD_ID = `${MARKUP}/a?b#c&d=%41+é`;
const ABSENT = 'ABSENT-1';
const LIST = '#/students?dataset=uni';

function withOddStudents([first, second, ...rest]) {
  const blank = Object.fromEntries(Object.keys(second).map((name) => [name, '']));
  return [
    { ...first, student_id: ODD_ID, department: MARKUP },
    { ...blank, student_id: ABSENT, department: 'Nursing' },
    ...rest,
  ];
}

const FILES = {
  'uni/spring/students.csv': exportOf({ students: 160, edit: withOddStudents }),
  'uni/autumn/students.csv': exportOf({ students: 160, term: 2, edit: withOddStudents }),
  'without-ids/spring/students.csv': exportOf({
    students: 40,
    edit: (rows) => rows.map(({ student_id: _, ...row }) => row),
  }),
};

describeDashboard('an adviser', FILES, (site) => {
  const labels = async (query = '') =>
    (await site.serve.get(`/api/datasets/uni/terms/autumn/labels?limit=1000&${query}`)).items;
  const ids = async (query) => (await labels(query)).map((label) => label.student_id);
  const studentPage = (id) => `${LIST}&student=${encodeURIComponent(id)}`;
  const nurse = (at) => site.open('adviser', { groups: ['Nursing'], at });
  const everyGroup = async () => [...new Set((await labels()).map(({ group }) => group))];

  test('lands on their own students, riskiest first, with reasons and nothing of the operators’', async () => {
    const page = await nurse();
    const nursing = await labels('group=Nursing');
    await eventually(() => idsOn(page)).toEqual(nursing.map((label) => label.student_id));
    expect(await page.locator('tbody tr').first().textContent()).toContain(nursing[0].reason_1);
    expect(await page.getByRole('navigation', { name: 'Main' }).getByRole('link').allTextContents()).toEqual([
      'Students',
      'Overview',
    ]);
    expect(page.url()).toBe(`${site.serve.origin}/${LIST}`);
    await expectAccessible(page, 'list');

    await page.goto(`${site.serve.origin}/#/runs?dataset=uni`);
    await see(page, 'Download this list');
    await link(page, 'Overview').click();
    await eventually(() => page.locator('.totals dd').first().textContent()).toBe(String(nursing.length));
    expect(await button(page, 'Open the report').count()).toBe(0);
  });

  test('filters, searches and pages, and Back and reload keep the place', async () => {
    const page = await site.open('adviser', { groups: await everyGroup() });
    const all = await ids();
    await link(page, 'Next').click();
    await see(page, '51 to 100 of 160');
    await link(page, 'Next').click();
    await see(page, '101 to 150 of 160');
    await page.reload();
    await eventually(() => idsOn(page)).toEqual(all.slice(100, 150));
    await page.goBack();
    await eventually(() => idsOn(page)).toEqual(all.slice(50, 100));

    await page.getByRole('link', { name: /^Newly flagged/ }).click();
    await eventually(() => idsOn(page)).toEqual(await ids('change=newly_flagged'));
    await page.getByRole('link', { name: /^Worsening/ }).click();
    await page.getByLabel('Label', { exact: true }).selectOption('On track');
    await eventually(() => idsOn(page)).toEqual(await ids('change=worsening&label=on_track'));

    await page.getByLabel('Search by id').fill(` ${all[0].toLowerCase()} `);
    await see(page, 'No student matches.');
    await link(page, 'Search all students').click();
    await eventually(() => idsOn(page)).toEqual([all[0]]);
    await page.goBack();
    await page.goBack();
    await eventually(() => page.getByLabel('Search by id').inputValue()).toBe('');
  });

  test('keeps a tab that was chosen just before a filter, however slow the computer', async () => {
    const page = await nurse();
    await page.getByRole('link', { name: /^Worsening/ }).evaluate(async (tab) => {
      tab.click();
      // A busy browser handles the next input before any task that the click queued.
      await Promise.resolve();
      const select = document.querySelector('search select');
      select.value = 'on_track';
      select.dispatchEvent(new Event('change', { bubbles: true }));
    });
    expect(await page.evaluate(() => location.hash)).toBe(`${LIST}&change=worsening&label=on_track`);
  });

  test('never sees a slow answer to an earlier query', async () => {
    const page = await nurse();
    await page.locator('tbody tr').first().waitFor();
    const held = [];
    await page.route(/labels\?.*label=at_risk/, (route) => held.push(route));
    await page.getByLabel('Label', { exact: true }).selectOption('At risk');
    await eventually(() => held.length).toBe(1);
    expect(await idsOn(page)).toEqual([]);

    await page.getByLabel('Label', { exact: true }).selectOption('On track');
    const onTrack = await ids('group=Nursing&label=on_track');
    await eventually(() => idsOn(page)).toEqual(onTrack);
    await held[0].fulfill({ json: { items: await labels('group=Nursing&label=at_risk'), next: null } });
    await page.waitForTimeout(200);
    expect(await idsOn(page)).toEqual(onTrack);
  });

  test('downloads the list as it is filtered', async () => {
    const page = await nurse(`${LIST}&label=at_risk`);
    await see(page, 'No note yet');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      button(page, 'Download this list (CSV)').click(),
    ]);
    const rows = parse(readFileSync(await download.path()), { columns: true, bom: true });
    expect(rows.map((row) => row.student_id)).toEqual(await ids('group=Nursing&label=at_risk'));
  });

  test('opens a student, notes a contact and returns to the same row, all by keyboard', async () => {
    const page = await nurse();
    const [, id] = await ids('group=Nursing');
    await link(page, id).waitFor();
    const tabTo = async (target) => {
      for (let presses = 0; presses < 30 && (await focused(page)) !== target; presses++)
        await page.keyboard.press('Tab');
      expect(await focused(page)).toBe(target);
    };
    await page.keyboard.press('Tab');
    expect(await focused(page)).toBe('a: Skip to content');
    await page.keyboard.press('Enter');
    await page.keyboard.press('Tab');
    expect(await focused(page)).toBe('button: Download this list (CSV)');
    await tabTo(`a: ${id}`);
    await page.keyboard.press('Enter');
    await eventually(() => focused(page)).toBe(`h1: ${id}`);
    expect(await page.title()).not.toContain(id);

    await see(page, 'No notes yet.');
    await tabTo('textarea: ');
    await page.keyboard.type('Phoned');
    await tabTo('button: Mark as contacted');
    await page.keyboard.press('Enter');
    await see(page, 'Saved.');
    expect(await page.getByRole('list', { name: 'Notes' }).textContent()).toMatch(/Contacted.*Phoned.*Local adviser/);
    await expectAccessible(page, 'student');

    await page.goBack();
    await eventually(() => focused(page)).toBe(`a: ${id}`);
    expect(await page.getByRole('row', { name: id }).textContent()).toContain('Contacted');
  });

  test('sees markup in an id, a group and a note as text, and can remove the note', async () => {
    const page = await site.open('adviser', { groups: [MARKUP] });
    await link(page, ODD_ID).click();
    await page.getByLabel('What happened').fill(MARKUP);
    await button(page, 'Mark as wrongly flagged').dblclick();
    await see(page, 'Saved.');
    await page.reload();
    await eventually(() => page.locator('.written').allTextContents()).toEqual([MARKUP]);
    expect(await page.locator('h1').textContent()).toBe(ODD_ID);
    expect(await page.getByRole('table', { name: 'History' }).locator('tbody th').allTextContents()).toEqual([
      `autumn${MARKUP}`,
      `spring${MARKUP}`,
    ]);
    expect(await page.locator('b').count()).toBe(0);

    await button(page, 'Remove…').click();
    await button(page, 'Remove').click();
    await see(page, 'No notes yet.');
    await eventually(() => focused(page)).toBe('h2: Notes');
  });

  test('is pointed to an unscored student, who does not look safe', async () => {
    const page = await nurse();
    await link(page, '1 student could not be scored').click();
    await eventually(() => idsOn(page)).toEqual([ABSENT]);
    await link(page, ABSENT).click();
    await see(page, 'The risk is unknown, not low.');
    expect(await page.locator('main').textContent()).not.toMatch(/On track|Firm/);
    await expectAccessible(page, 'unscored');
  });

  test('sees that a shaky label is shaky', async () => {
    const scored = (await labels()).filter(({ label }) => label !== 'unscored');
    const [shakiest] = scored.toSorted((a, b) => a.stability - b.stability);
    expect(shakiest.stability).toBeLessThan(0.75);
    const page = await site.open('adviser', { groups: [shakiest.group] });
    expect(await page.getByRole('row', { name: shakiest.student_id }).textContent()).toContain(', shaky');
    await link(page, shakiest.student_id).click();
    await see(
      page,
      `came back ${Math.round(100 * shakiest.stability)}% of the time. It could easily have gone the other way`,
    );
    await expectAccessible(page, 'shaky');
  });

  test('is told why a row number has no history or notes, and warned of a provisional model', async () => {
    const page = await site.open('adviser', { groups: await everyGroup(), at: '#/students?dataset=without-ids' });
    await link(page, 'Row 1').click();
    await see(page, 'This export has no id column');
    await see(page, 'The model is provisional.');
    const { items } = await site.serve.get('/api/datasets/without-ids/terms/spring/labels');
    await see(page, items.find((label) => label.student_id === '1').reason_1);
    expect(await page.getByRole('textbox').count()).toBe(0);
    await expectAccessible(page, 'row');
  });

  test('finds nothing at the address of another group’s student', async () => {
    const [other] = await ids('group=Arts');
    const page = await site.open('adviser', { groups: ['Nursing'], at: studentPage(other), expected: /404/ });
    await see(page, 'There is no such student.');
  });

  test('gets an explanation, and no list, when they have no group or their group has no students', async () => {
    const page = await site.open('adviser');
    await see(page, 'you have none yet. Ask the admin');
    expect(await page.getByRole('navigation').count()).toBe(0);
    await expectAccessible(page, 'no-group');
    await see(await site.open('adviser', { groups: ['Law'] }), 'No term has labels for Law.');
  });

  test('keeps a half-written note, and earlier notes, when a correction is published', async () => {
    const [, id] = await ids('group=Nursing');
    const page = await nurse(studentPage(id));
    await page.getByLabel('What happened').fill('Half a thought');
    const reloaded = page.waitForResponse(/\/students\//);
    await site.label(
      'uni/autumn/students.csv',
      exportOf({ students: 160, term: 2, edit: (rows) => withOddStudents(rows).slice(1) }),
    );
    await reloaded;
    await see(page, 'Phoned');
    expect(await page.getByLabel('What happened').inputValue()).toBe('Half a thought');
  });
});
