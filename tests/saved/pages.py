"""Pages that both an agent and a person are tested on."""

from tests.support.site import js

PICKER = """<span role=combobox tabindex=0 onclick="list.hidden = query.hidden = false; query.focus()">
<span role=textbox aria-readonly=true id=owner title="Ada Lee">Ada Lee</span></span>
<input type=search id=query aria-label=Find aria-controls=list hidden><ul role=listbox id=list hidden></ul>
<button onclick="fetch('/hit/assign', {method: 'POST', body: owner.textContent})">Save</button>""" + js(
    """const take = (option) => { if (option) owner.title = owner.textContent = option.textContent;
        list.hidden = query.hidden = true };
    query.oninput = () => list.innerHTML = ['Ada Lee', 'Ada', 'Bo'].filter((each) => each.includes(query.value))
        .map((each) => `<li role=option>${each}`).join('');
    query.onkeydown = ({key}) => { if (key == 'Enter') take(list.firstChild) };
    list.onclick = ({target}) => take(target)"""
)
"""As in Select2 4.0, the tooltip repeats the value, and Enter takes the first suggestion, which no attribute marks."""
