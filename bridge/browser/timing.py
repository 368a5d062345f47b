"""Every delay in the browser layer, in seconds, with its reason. The page scripts' are in `page/timing.py`.

A delay bounds a wait for something that may never come. None decides between `ok`, `error` and "Not run".
"""

# Talking to a browser that may be dead or frozen

OPTIONAL_REPLY = 0.5
"""For a reply that the bridge can do without."""
REPLY = 2.0
"""For a message that a working page or browser answers at once."""
WORK = 5.0
"""For a message that takes some work, such as reading a page or closing a context."""
SLOW_WORK = 10.0
"""For a message that loads a page or ends a process."""
LAUNCH = 30.0
"""For a browser, a context or a tab to come into being."""
NEXT_EVENT = 0.25
"""The gap between two events that have one cause but come by different routes."""

# Browsers and sign-ins

CONNECT = 15.0
"""For a Playwright server to start a browser."""
CONSENT = 120.0
"""With Chrome's own debugging switch, a person has to allow the connection."""
TABS_WAKE = 1.5
"""For the sleeping tabs of an attached Chrome. One that takes longer is taken up when it does wake."""
PING_EVERY, PING_TIMEOUT = 2.0, 10.0
"""A machine that freezes or drops off the network closes no connection, so only a ping detects that."""
BROWSER_BACK_OFF, BROWSER_BACK_OFF_AT_MOST, BROWSER_STEADY = 0.25, 10.0, 60.0
"""Between attempts to reach a browser. One that has lasted a minute starts the series afresh."""
LOOK_UP_EVERY, LOOKUPS_MISSED = 2.0, 3
"""DNS changes without notice, and caches can disagree, so an address is gone only when several answers lack it."""
WAIT_FOR_MOVE = 5.0
"""New calls wait for a context to move while its running calls are younger than this, and so may end soon."""
GUESTS_EVERY = 1.0
"""How often a browser's owner looks whether a copy that has joined it was killed."""
POLL = 0.05
"""Nothing tells a process that another has finished launching, has let go of a lock or has exited."""
PROFILE_HELD = 40.0
"""For another copy of the bridge to launch the profile's browser, or to let go of it."""
BROWSER_EXITS = 3.0
"""A browser that a person closed is still writing its storage."""
WINDOW_POLL, RELAUNCH = 0.25, 1.5
"""Nothing tells us that a browser we do not control has closed its last window, or has started itself anew."""
SIGN_IN_WRITTEN = 20.0
"""For a browser to hand over or write all of its storage."""
COOKIES_EVERY, OWN_COOKIES_EVERY, STORAGE_EVERY = 0.25, 1.0, 2.0
"""The least time between two saves: of a persistent context's cookies, of any other's, and of storage."""
REST_PER_MEGABYTE = 2.0
"""Nothing says whether a database has changed but reading it, so a large one is read less often."""
DATABASE_STALLS = 3.0
"""For an IndexedDB database to answer, since a page can block one indefinitely."""
STORAGE_RESTORED = 120.0
"""For a browser to take an origin's storage, which can be as large as the limit."""
SAVE_AGAIN = 10.0
"""After a sign-in could not be saved."""
LOCK_PROBE = 1.0
"""A process that only asks whether a profile is in use holds its lock for a moment."""

# Sites and tabs

BACK_OFF, BACK_OFF_AT_MOST, STEADY = 0.0625, 30.0, 10.0
"""Between attempts to open a site. A tab that has lasted `STEADY` was not part of a crash loop."""
NAVIGATION = 30.0
"""For a page that the bridge asked for."""
OPENING = 20.0
"""How long a request waits for a site to open."""
SLOW_SITES = 3.0
"""Once one site has opened, how much longer the others may keep a host waiting."""
HOLD = 0.5
"""After a navigation the list is held back this long for the new page's tools, so that a host hears of one change."""
LOAD = 10.0
"""For a document to be parsed."""
LATE_REGISTRATION = 2.0
"""React sites register their tools up to 1.4 s after load."""
NAVIGATION_STARTS = 0.5
"""A page may call off a navigation that it has only asked for, and nothing says so."""
FIRST_SIGN = 5.0
"""From the page announcing a tab, a download or a submission to the first sign of it."""
CATCH_UP = 1.0
"""From an event to its consequence in another process: a navigation's download, a popup's URL, a frame's tools."""
DIALOG_LOOP = 10.0
"""The time in which too many dialogs are a loop that no answer will end."""
AFTER_A_CLICK = 5.0
"""A dialog that opens this soon after an operator's click in the live view is theirs to answer."""
FRAME_ACKNOWLEDGED = 0.12
"""Chromium keeps up to three pictures in flight, so holding each acknowledgement this long caps it at 25 a second."""
PICTURE_AT_REST = 0.3
"""With no new picture for this long, the page has stopped moving."""
CRAWLED_PAGE = 20.0
"""For a crawled page to load. This is shorter than `NAVIGATION`, since other pages are waiting."""
NETWORK_AT_REST = 3.0
"""For a crawled page's requests to end, which those of a page that polls never do."""

# Calls

ACTIONABLE = 4.0
"""For the element of an act to be visible, enabled, at rest and not covered."""
DRAG_MOVE = 0.03
"""Between two moves of a drag. Libraries look at the pointer once a frame, or on a timer."""
AFTER_THE_ANSWER = 20.0
"""The most that a call which has answered spends on what it set off."""
SCRIPTS = 10.0
"""For the scripts that a call loads, such as a route's chunk. One from a blocked host may never come."""
QUIET = 0.3
"""How long a form or an act that has sent nothing waits for a write that no page script can see, such as a worker's."""
HELD_TOGETHER = 0.05
"""Writes that come this close together share one question."""
AFTER_A_PERSON = 3.0
"""A write that comes this soon after a person's click or key in the page is theirs, and goes out unasked."""
LATE_AUTOSAVE = 10.0
"""A call that starts this soon after a form's no counts as overlapping it, since a debounced autosave may yet come."""
LATE_WRITE = 60.0
"""A write that comes this soon after a form, an act or a tool that may write is told in the next result."""
TARGET = 3.0
"""For the element of a saved tool's step to appear, on a page that keeps changing."""
TARGET_LOADING = 10.0
"""The same while the page has a request under way. That may be a long poll, which never ends."""
ROWS_SHOWN = 2.0
"""For the requests that a page began as it loaded, before a saved tool takes the rows that it already shows."""
TAUGHT_WRITE = 10.0
"""For a write that a saved tool's step set off when it was taught, and that the page may have put off."""
STILL_AWAITED = 0.5
"""Nothing says when a page gives up on a request that the gate has let go, so the browser is asked this often."""
LISTENING = 10.0
"""The browser reports a tab's requests from a call's start until this long after it, or until the page's next one."""
