"""Every delay of the page scripts, in seconds, with its reason. The scripts get them as `TIMING`, in ms."""

IN_THE_PAGE = {
    # A burst of changes to the tools has ended when nothing has changed for this long. In a burst of its tasks, a call
    # is looked at this often.
    "burst": 0.007,
    # A tool that is back within this long never left: frameworks register theirs anew on every render.
    "grace": 0.075,
    # A page whose tools never settle is reported this often.
    "churn": 0.25,
    # Between two looks for a tool, where Chromium has no event to wait on.
    "lookAgain": 0.002,
    # From a form appearing to Chromium registering it, which for some forms it never does.
    "formRegisters": 0.5,
    # For the load event. A slow image or advertisement is not worth more.
    "images": 1.0,
    # For the tools of a route that the bridge itself went to, where no call is tracked.
    "route": 0.175,
    # A crawled page that adds no tool and no link for this long has them all. One that keeps on is left after this.
    # The same two hold for the requests of an application that is starting, before a result shows its elements.
    "rest": 0.5,
    "restless": 3.0,
    # For a dialog to slide in or fade out, before a result says what the page shows.
    "animation": 0.7,
    # For a file that a site may publish, such as its manifest.
    "published": 5.0,
    # After an answer or a write, a timer this short is a debounce or a render. A longer one hides a toast.
    "followUp": 0.5,
    # Before anything is sent, a timer this short may be what sends it.
    "sendsLater": 5.0,
    # Most acts are not meant to send anything, and their longer timers take a notice away.
    "actSendsLater": 3.0,
    # A timer up to this long may send it too. That is not waited for, but it leaves the outcome unknown.
    "postponed": 60.0,
    # For a request that cannot change the outcome, and may be a long poll. A new route's data gets longer.
    "sideRequest": 3.0,
    "routeData": 10.0,
    # For a form that has done nothing to be seen, and for one that looks busy, to show a sign.
    "noSign": 2.0,
    "busy": 10.0,
    # How long after a call its timers still count as its own, so that they cannot submit a form or change its values.
    "held": 30.0,
    # How long a call that has replied can still be taken up again, to follow the scripts that it loads.
    "linger": 2.0,
    # A person's clicks and keys are reported to the gate, and their corrections to a form, at most this often.
    "inputReported": 0.1,
    # For a promise or a stream inside a result, which may be a job that the tool has only started.
    "partOfAResult": 3.0,
}
