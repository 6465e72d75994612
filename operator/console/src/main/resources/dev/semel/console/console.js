// Pages work without this script. It refreshes them, loads payloads in place, and uploads large files.
'use strict';

const PATIENCE_MS = 30_000;

async function fetchPage(url) {
  const answer = await fetch(url, {signal: AbortSignal.timeout(PATIENCE_MS)});
  if (!answer.ok) throw new Error(`Semel answered ${answer.status}`);
  return new DOMParser().parseFromString(await answer.text(), 'text/html');
}

function isInUse(region) {
  const selection = getSelection();
  return region.contains(document.activeElement) || (!selection.isCollapsed && region.contains(selection.anchorNode));
}

// If the fresh page lacks a live region, a job or the session has ended, and the whole page is replaced.
async function refresh(seconds) {
  if (!document.hidden) {
    const stale = document.getElementById('stale');
    try {
      const fresh = await fetchPage(location.href);
      for (const region of document.querySelectorAll('[data-live]')) {
        const next = fresh.getElementById(region.id);
        if (!next) return location.reload();
        if (!isInUse(region) && !region.isEqualNode(next)) region.replaceWith(next);
      }
      stale.hidden = true;
    } catch {
      stale.hidden = false;
    }
  }
  setTimeout(refresh, seconds * 1000, seconds);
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
    form.querySelector('output').value = `Nothing was reconciled. ${failure.message}`;
  } finally {
    button.disabled = false;
  }
}

const liveSeconds = Number(document.querySelector('[data-live]')?.dataset.live);
if (liveSeconds) setTimeout(refresh, liveSeconds * 1000, liveSeconds);

for (const details of document.querySelectorAll('[data-payload]')) {
  details.addEventListener('toggle', () => loadPayload(details), {once: true});
}

document.getElementById('upload')?.addEventListener('submit', upload);

document.addEventListener('keydown', event => {
  const search = document.getElementById('search');
  if (search && event.key === '/' && !event.ctrlKey && !event.metaKey && !event.target.matches('input, textarea, select')) {
    event.preventDefault();
    search.focus();
    search.select();
  }
});
