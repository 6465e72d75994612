// Pages work without this script. It keeps them truthful and fresh, loads payloads in place, and uploads large files.
'use strict';

const PATIENCE_MS = 15_000;
const SLOW_PART_PATIENCE_MS = 300_000;
const HEALTH_PATIENCE_MS = 6_000;
const WATCH_EVERY_MS = 2_000;

const liveSeconds = Number(document.querySelector('[data-live]')?.dataset.live);
let readAt = new Date();
let isOld = false;
let trouble = '';
let booksBehind = false;

async function fetchPage(url, patience = PATIENCE_MS) {
  const answer = await fetch(url, {signal: AbortSignal.timeout(patience)});
  if (!answer.ok) throw new Error(`Semel answered ${answer.status}`);
  return new DOMParser().parseFromString(await answer.text(), 'text/html');
}

function showTrouble() {
  const old = isOld ? ` This page is as of ${readAt.toISOString().slice(11, 19)} UTC.` : '';
  const text = (trouble || (isOld ? 'Load this page again to renew it.' : '')) + (document.body.hasAttribute('data-unread') ? '' : old);
  const banner = document.getElementById('trouble');
  if (banner.textContent !== text) banner.textContent = text;
  banner.hidden = !text;
  document.body.classList.toggle('unsure', booksBehind || isOld);
  document.body.classList.toggle('old', isOld);
}

function isBeingFilledIn() {
  return [...document.querySelectorAll('main :is(input, textarea)')]
    .some(field => field.value !== field.defaultValue && !field.matches('[type=radio], [type=checkbox]') || field.checked !== field.defaultChecked);
}

// What a page said while the books were away or behind may no longer hold, so it is read again once they are back.
async function watch() {
  if (!document.hidden) {
    const now = await fetch('/console/health', {signal: AbortSignal.timeout(HEALTH_PATIENCE_MS)})
      .then(answer => answer.ok ? answer.json() : Promise.reject())
      .catch(() => ({text: 'Semel is not answering.', books_away: true, books_behind: true}));
    trouble = now.text;
    if (now.books_away || (booksBehind && !now.books_behind && !liveSeconds)) isOld = true;
    booksBehind = now.books_behind;
    const needsReading = document.body.hasAttribute('data-unread') || (isOld && !liveSeconds)
      || (!booksBehind && document.querySelector('[data-unsure]'));
    if (needsReading && !now.books_away && document.body.hasAttribute('data-reloadable') && !isBeingFilledIn()) {
      if (await fetchPage(location.href).catch(() => null)) return location.reload();
    }
    showTrouble();
  }
  setTimeout(watch, WATCH_EVERY_MS);
}

const FOCUSABLE = 'a, button, input, select, textarea, summary, [tabindex]';

// Text that is selected is left alone, and marked.
function renew(region, next) {
  const selection = getSelection();
  region.classList.remove('paused');
  if (region.outerHTML.replace(' class=""', '') === next.outerHTML) return;
  if (!selection.isCollapsed && region.contains(selection.anchorNode)) return region.classList.add('paused');
  replace(region, next);
}

// The keyboard's focus moves on to the fresh region.
function replace(region, next) {
  const focused = [...region.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  const address = document.activeElement.href;
  region.replaceWith(next);
  if (focused < 0) return;
  const candidates = [...next.querySelectorAll(FOCUSABLE)];
  (candidates.find(candidate => address && candidate.href === address) ?? candidates[focused])?.focus({preventScroll: true});
}

// If the fresh page lacks a live region, a job or the session has ended, and the whole page is replaced.
async function refresh() {
  if (!document.hidden) {
    try {
      const fresh = await fetchPage(location.href);
      for (const region of document.querySelectorAll('[data-live]')) {
        const next = fresh.getElementById(region.id);
        if (!next) return location.reload();
        renew(region, next);
      }
      readAt = new Date();
      isOld = false;
    } catch {
      isOld = true;
    }
    showTrouble();
  }
  setTimeout(refresh, liveSeconds * 1000);
}

// The part of a page that takes seconds to work out follows the rest.
async function complete(link) {
  const progress = link.parentElement.querySelector('output');
  progress.value = 'Semel is doing that now.';
  const next = (await fetchPage(link.href, SLOW_PART_PATIENCE_MS).catch(() => null))?.getElementById(link.dataset.completes);
  if (next) replace(document.getElementById(next.id), next);
  else progress.value = 'That failed. Follow the link to try again.';
}

async function loadPayload(details) {
  const link = details.querySelector('a');
  const page = await fetchPage(link.href).catch(() => null);
  const payload = page?.querySelector('.payload');
  if (payload) link.before(payload);
}

async function sendFile(form, file) {
  const pieceBytes = Number(form.dataset.pieceBytes);
  if (file.size > pieceBytes * Number(form.dataset.mostPieces)) {
    throw new Error(`${file.name} is larger than 1 GiB, the limit for a file. Split it.`);
  }
  const id = Array.from(crypto.getRandomValues(new Uint8Array(16)), byte => byte.toString(16).padStart(2, '0')).join('');
  for (let piece = 0; piece * pieceBytes < file.size; piece++) {
    form.querySelector('output').value = `Sending ${file.name}: ${Math.floor(100 * piece * pieceBytes / file.size)}%`;
    const answer = await fetch(`/console/uploads/${id}?piece=${piece}`, {
      method: 'POST',
      headers: {'form-token': form.elements['form-token'].value},
      body: file.slice(piece * pieceBytes, (piece + 1) * pieceBytes),
    });
    if (answer.status !== 204) {
      throw new Error(answer.redirected ? 'Your session has ended. Load the page again.' : `Semel answered ${answer.status}. Try again.`);
    }
  }
  return {id, name: file.name, bytes: file.size};
}

async function upload(event) {
  event.preventDefault();
  const form = event.target;
  const button = form.querySelector('button');
  button.disabled = true;
  try {
    const uploads = [];
    for (const file of form.querySelector('[type=file]').files) uploads.push(await sendFile(form, file));
    form.elements.uploads.value = JSON.stringify(uploads);
    form.submit();
  } catch (failure) {
    form.querySelector('output').value = `Nothing was imported. ${failure.message}`;
    button.disabled = false;
  }
}

watch();
if (liveSeconds) setTimeout(refresh, liveSeconds * 1000);

document.querySelectorAll('[data-completes]').forEach(complete);

for (const details of document.querySelectorAll('[data-payload]')) {
  details.addEventListener('toggle', () => loadPayload(details), {once: true});
}

document.getElementById('upload')?.addEventListener('submit', upload);
// The back button can bring the page back as it was left.
addEventListener('pageshow', () => document.querySelector('#upload button')?.removeAttribute('disabled'));

document.addEventListener('keydown', event => {
  const search = document.getElementById('search');
  if (search && event.key === '/' && !event.ctrlKey && !event.metaKey && !event.target.matches('input, textarea, select')) {
    event.preventDefault();
    search.focus();
    search.select();
  }
});
