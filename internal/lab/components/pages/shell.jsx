import { useReducer } from "react";
import { createRoot } from "react-dom/client";
import { changed, firstOrder, receipt } from "./order.js";
import "./layout.css";

/** Draws a form beside the receipt. The form gets the order, and the function that changes it. */
export function show(Form) {
  function Page() {
    const [order, change] = useReducer(changed, firstOrder);
    return (
      <main>
        <Form order={order} change={change} />
        <aside>
          {receipt(order).map(([label, text]) => <label key={label}>{label} <output>{text}</output></label>)}
        </aside>
      </main>
    );
  }
  createRoot(document.getElementById("root")).render(<Page />);
}
