// A part of the observer, for the `forms` setting.

export { offerForms } from "../forms/isolated/ordinary-tools.js";
