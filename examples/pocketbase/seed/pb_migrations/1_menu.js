/* global migrate, Collection, Record */

// A café's menu: two collections with the same fields.
migrate((app) => {
  const menu = {
    drinks: [
      { name: "Café noir", price: 2, size: "small", available: true },
      { name: "Tea", price: 4.5, size: "large", available: false },
    ],
    snacks: [{ name: "Scone", price: 4.5, size: "small", available: true }],
  };
  for (const [name, records] of Object.entries(menu)) {
    const collection = new Collection({
      type: "base",
      name,
      fields: [
        { type: "text", name: "name", required: true },
        { type: "number", name: "price", min: 0 },
        { type: "select", name: "size", values: ["small", "large"] },
        { type: "bool", name: "available" },
      ],
      indexes: [`CREATE UNIQUE INDEX ${name}_name ON ${name} (name)`],
    });
    app.save(collection);
    for (const record of records) app.save(new Record(collection, record));
  }
});
