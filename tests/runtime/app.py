"""The web app that the principals use. It keeps its account in a cookie, in local storage and in IndexedDB."""

from tests.support.host import value
from tests.support.site import js

APP = js("""
const done = request => new Promise(resolve => request.onsuccess = () => resolve(request.result));
const stored = async act => {
  const opening = indexedDB.open('app');
  opening.onupgradeneeded = () => opening.result.createObjectStore('account');
  const database = await done(opening);
  const result = await done(act(database.transaction('account', 'readwrite').objectStore('account')));
  database.close();
  return result;
};
tool('sign_in', async ({name}) => {
  document.cookie = 'account=' + name;
  localStorage.account = name;
  await stored(store => store.put(name, 'name'));
  return 'signed in';
});
tool('account', async () => {
  const places = [document.cookie.split('=')[1], localStorage.account, await stored(store => store.get('name'))];
  return places.map(name => name ?? 'nobody').join(' ');
}, {annotations: {readOnlyHint: true}});
tool('add_tool', ({name}) => { tool(name, () => 'new'); return 'added'; });
tool('hold', async ({name}, {signal}) => {
  signal.addEventListener('abort', () => hit('aborted-' + name));
  hit('holding-' + name);
  await gate(name);
  return 'released';
});
tool('buy', () => hit('bought').then(() => 'bought'));
tool('repeat', ({times}) => 'x'.repeat(times));
""")
TOOLS = {"sign_in", "account", "add_tool", "hold", "buy", "repeat"}


async def signed_in_as(host):
    """The account, if all three places agree on it."""
    places = value(await host.call("account"))
    assert len(set(places.split())) == 1, places
    return places.split()[0]
