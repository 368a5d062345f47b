// A part of the observer, for a document that is a PDF.

export { pdfBytes } from "../reading/isolated/pdf.js";
