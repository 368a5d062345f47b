"""The team's app with a mailbox beside its account, and a profile of it that the first release wrote."""

import shutil
from pathlib import Path

from tests.runtime.app import APP
from tests.support.site import js

HOARDING_APP = APP + js("""
const mail = async act => {
  const opening = indexedDB.open('mail');
  opening.onupgradeneeded = () => opening.result.createObjectStore('messages', {keyPath: 'id'});
  const database = await done(opening);
  const result = await done(act(database.transaction('messages', 'readwrite').objectStore('messages')));
  database.close();
  return result;
};
tool('receive', async ({count}) => 'has ' + await mail(store => {
  for (let id = 0; id < count; id++) store.put({id, at: new Date(id)});
  return store.count();
}));
""")
RELEASED = Path(__file__).with_name("released")
"""Signed in as alice, with 100 messages."""
ORIGIN = "http://localhost:18931"
LIMIT = 10_000
"""Room for the account, and for 40 messages."""


def released_profile(folder, origin=ORIGIN):
    shutil.copytree(RELEASED, folder)
    for file in folder.iterdir():
        file.write_text(file.read_text().replace(ORIGIN, origin))
    return folder
