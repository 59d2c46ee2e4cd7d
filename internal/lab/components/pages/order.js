// The order form that each library draws in its own way.

export const countries = [
  "Argentina", "Australia", "Austria", "Belgium", "Brazil", "Canada", "Chile", "Côte d'Ivoire", "Denmark", "Egypt",
  "Finland", "France", "Germany", "Ghana", "Guinea", "Guinea-Bissau", "India", "Ireland", "Italy", "Japan",
  "Kenya", "Mexico", "Nigeria", "Niger", "Norway", "Peru", "Poland", "Spain", "Sweden", "Zambia",
];
export const cities = ["Berlin", "Bern", "Lisbon", "New York", "Oslo", "Paris", "São Paulo", "York"];
export const extras = ["Gift wrap", "Insurance", "Tracking"];
export const priorities = ["Low", "Normal", "High"];
export const commands = ["Duplicate", "Archive", "Print"];
export const panels = { Details: "Two parcels", Billing: "Paid by card", History: "Sent twice" };
export const couriers = [
  { id: 1, name: "Mia", age: 41 },
  { id: 2, name: "Ada", age: 36 },
  { id: 3, name: "Tom", age: 58 },
  { id: 4, name: "Eve", age: 23 },
  { id: 5, name: "Bob", age: 47 },
  { id: 6, name: "Zoe", age: 19 },
  { id: 7, name: "Ian", age: 62 },
];
export const pageSize = 4;

export const firstOrder = {
  country: "France", extras: [], city: "", day: "2024-03-15", title: "Books", priority: "Normal",
  command: "", panel: "Details", tip: 30, couriers: [], notices: 0,
};

// `?fault=tip` loses every change of that field, and a plain `?fault` those of the country.
const fault = new URLSearchParams(location.search).get("fault");
const lostField = fault === "" ? "country" : fault;

export const changed = (order, changes) => ({ ...order, ...changes, ...(lostField in changes && { [lostField]: order[lostField] }) });

export const matching = (names, query) => names.filter((name) => name.toLowerCase().includes(query.toLowerCase()));

/** The lines of the receipt, each as its label and its text. */
export const receipt = (order) =>
  Object.entries(order).map(([field, value]) => ["Stored " + field, Array.isArray(value) ? value.toSorted().join(", ") : String(value)]);
