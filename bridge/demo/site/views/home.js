import { courseById, courses, ids, search } from "../catalogue.js";
import { fieldsOf, stamp, stampCourse } from "../dom.js";
import { entryKey, go } from "../router.js";
import { answerForm, objectOf, offer } from "../tools.js";

export function homeView(root, signal) {
  document.title = "Kiln · Online craft courses";
  root.append(stamp("home-view"));
  const form = root.querySelector("form");
  const key = `kiln-search-${entryKey()}`;
  const earlier = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  for (const [name, value] of Object.entries(earlier)) form.elements[name].value = value;

  function showMatches() {
    const { query, level } = fieldsOf(form);
    sessionStorage.setItem(key, JSON.stringify({ query, level }));
    const found = search(query, level);
    root.querySelector(".grid").replaceChildren(...found.map((course) => stampCourse("course-card", course)));
    root.querySelector(".matches").textContent = found.length
      ? `Showing ${found.length} of ${courses.length} courses`
      : "No course matches. Try another word or level.";
    // A caller that named no level should know of one that Back has restored.
    const kept = level !== "any" && level === earlier.level && { level };
    return { ...kept, courses: found.map(({ id, title, level, price }) => ({ id, title, level, price })) };
  }

  showMatches();
  form.addEventListener("input", showMatches);
  answerForm(form, async () => showMatches());

  const listCourses = {
    name: "list_courses",
    description: "List every course, with its id, level and price in US dollars.",
    annotations: { readOnlyHint: true },
    execute() {
      // Not `reset()`, which would cancel a search in flight.
      form.elements.query.value = "";
      form.elements.level.value = "any";
      return showMatches();
    },
  };
  const openCourse = {
    name: "open_course",
    description: "Go to a course's page and return its details. It can be added to the cart or given as a gift there.",
    inputSchema: objectOf({ id: { type: "string", enum: ids, description: "The course's id." } }),
    async execute({ id }) {
      const course = courseById(id);
      await go(`#/course/${id}`);
      return course;
    },
  };
  return offer([listCourses, openCourse], signal);
}
