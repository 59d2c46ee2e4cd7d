import { useState } from "react";
import { Checkbox, Dialog, DropdownMenu, Label, Popover, Select, Slider, Tabs, Toast } from "radix-ui";
import { Command } from "cmdk";
import dayjs from "dayjs";
import { DayPicker } from "react-day-picker";
import {
  createPaginatedRowModel, createSortedRowModel, rowPaginationFeature, rowSelectionFeature, rowSortingFeature, sortFns, tableFeatures, useTable,
} from "@tanstack/react-table";
import { cities, commands, countries, couriers, extras, pageSize, panels, priorities } from "./order.js";
import { show } from "./shell.jsx";
import "react-day-picker/style.css";
import "./radix.css";

const Field = ({ label, children }) => <div className="field"><Label.Root htmlFor={label}>{label}</Label.Root>{children}</div>;

function Choice({ label, options, ...rest }) {
  return (
    <Field label={label}>
      <Select.Root {...rest}>
        <Select.Trigger id={label}><Select.Value /><Select.Icon /></Select.Trigger>
        <Select.Portal>
          <Select.Content className="popup">
            <Select.ScrollUpButton className="scroller">▲</Select.ScrollUpButton>
            <Select.Viewport>
              {options.map((option) => (
                <Select.Item key={option} value={option} className="item">
                  <Select.ItemText>{option}</Select.ItemText><Select.ItemIndicator>✓</Select.ItemIndicator>
                </Select.Item>
              ))}
            </Select.Viewport>
            <Select.ScrollDownButton className="scroller">▼</Select.ScrollDownButton>
          </Select.Content>
        </Select.Portal>
      </Select.Root>
    </Field>
  );
}

// Radix has no select of several, and a menu with ticks stands in for it.
function Extras({ order, change }) {
  const tick = (extra, on) => change({ extras: on ? [...order.extras, extra] : order.extras.filter((other) => other !== extra) });
  return (
    <Field label="Extras">
      <DropdownMenu.Root>
        <DropdownMenu.Trigger id="Extras">{order.extras.join(", ")}</DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content className="popup">
            {extras.map((extra) => (
              <DropdownMenu.CheckboxItem key={extra} className="item" checked={order.extras.includes(extra)} onCheckedChange={(on) => tick(extra, on)}>
                {extra}
              </DropdownMenu.CheckboxItem>
            ))}
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
    </Field>
  );
}

/** A button that opens a popover. The children are a function of the one that closes it. */
function Picker({ label, text, role, children }) {
  const [open, setOpen] = useState(false);
  return (
    <Field label={label}>
      <Popover.Root open={open} onOpenChange={setOpen}>
        <Popover.Trigger id={label} role={role}>{text}</Popover.Trigger>
        <Popover.Portal>
          <Popover.Content className="popup" align="start" sideOffset={4}>{children(() => setOpen(false))}</Popover.Content>
        </Popover.Portal>
      </Popover.Root>
    </Field>
  );
}

function City({ order, change }) {
  return (
    <Picker label="City" role="combobox" text={order.city}>
      {(close) => (
        <Command>
          <Command.Input placeholder="Search cities" />
          <Command.List>
            <Command.Empty>No city found.</Command.Empty>
            {cities.map((city) => <Command.Item key={city} className="item" onSelect={() => (change({ city }), close())}>{city}</Command.Item>)}
          </Command.List>
        </Command>
      )}
    </Picker>
  );
}

function Day({ order, change }) {
  const day = dayjs(order.day).toDate();
  return (
    <Picker label="Day" text={order.day}>
      {(close) => <DayPicker mode="single" required selected={day} defaultMonth={day} onSelect={(chosen) => (change({ day: dayjs(chosen).format("YYYY-MM-DD") }), close())} />}
    </Picker>
  );
}

function Editor({ order, change }) {
  const [draft, setDraft] = useState({});
  return (
    <Dialog.Root>
      <Dialog.Trigger onClick={() => setDraft({ title: order.title, priority: order.priority })}>Edit</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay" />
        <Dialog.Content className="popup dialog">
          <Dialog.Title>Edit order</Dialog.Title>
          <Dialog.Description>Name the order, and say how urgent it is.</Dialog.Description>
          <Field label="Title"><input id="Title" value={draft.title} onChange={(event) => setDraft({ ...draft, title: event.target.value })} /></Field>
          <Choice label="Priority" options={priorities} value={draft.priority} onValueChange={(priority) => setDraft({ ...draft, priority })} />
          <div className="row">
            <Dialog.Close>Cancel</Dialog.Close>
            <Dialog.Close onClick={() => change(draft)}>Save</Dialog.Close>
          </div>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Notifier({ order, change }) {
  const [open, setOpen] = useState(false);
  const notify = () => {
    change({ notices: order.notices + 1 });
    setOpen(true);
  };
  return (
    <Toast.Provider>
      <button onClick={notify}>Notify</button>
      <Toast.Root key={order.notices} className="popup toast" open={open} onOpenChange={setOpen}>
        <Toast.Title>Notice {order.notices} sent</Toast.Title>
        <Toast.Close aria-label="Dismiss">×</Toast.Close>
      </Toast.Root>
      <Toast.Viewport className="toasts" />
    </Toast.Provider>
  );
}

const features = tableFeatures({
  rowSortingFeature, rowPaginationFeature, rowSelectionFeature, sortFns,
  sortedRowModel: createSortedRowModel(), paginatedRowModel: createPaginatedRowModel(),
});
const columns = [
  {
    id: "select",
    cell: ({ row }) => (
      <Checkbox.Root aria-label="Select row" checked={row.getIsSelected()} onCheckedChange={(on) => row.toggleSelected(on)}>
        <Checkbox.Indicator>✓</Checkbox.Indicator>
      </Checkbox.Root>
    ),
  },
  { accessorKey: "name", header: "Name" },
  { accessorKey: "age", sortDescFirst: false, header: ({ column }) => <button onClick={column.getToggleSortingHandler()}>Age</button> },
];

function Couriers({ order, change }) {
  const rowSelection = Object.fromEntries(order.couriers.map((name) => [name, true]));
  const table = useTable({
    features, columns, data: couriers, getRowId: ({ name }) => name,
    initialState: { pagination: { pageIndex: 0, pageSize } }, autoResetPageIndex: false,
    state: { rowSelection }, onRowSelectionChange: (update) => change({ couriers: Object.keys(update(rowSelection)) }),
  });
  return (
    <>
      <table aria-label="Couriers">
        <thead>
          {table.getHeaderGroups().map((group) => <tr key={group.id}>{group.headers.map((header) => <th key={header.id}><table.FlexRender header={header} /></th>)}</tr>)}
        </thead>
        <tbody>
          {table.getRowModel().rows.map((row) => <tr key={row.id}>{row.getAllCells().map((cell) => <td key={cell.id}><table.FlexRender cell={cell} /></td>)}</tr>)}
        </tbody>
      </table>
      <div className="row">
        <button disabled={!table.getCanPreviousPage()} onClick={() => table.previousPage()}>Previous</button>
        <button disabled={!table.getCanNextPage()} onClick={() => table.nextPage()}>Next</button>
      </div>
    </>
  );
}

show(({ order, change }) => (
  <>
    <section>
      <Choice label="Country" options={countries} value={order.country} onValueChange={(country) => change({ country })} />
      <Extras order={order} change={change} />
      <City order={order} change={change} />
      <Day order={order} change={change} />
      <Slider.Root className="slider" step={10} value={[order.tip]} onValueChange={([tip]) => change({ tip })}>
        <Slider.Track className="track"><Slider.Range /></Slider.Track>
        <Slider.Thumb className="thumb" aria-label="Tip" />
      </Slider.Root>
      <div className="marks"><span>0%</span><span>50%</span><span>100%</span></div>
      <div className="row">
        <Editor order={order} change={change} />
        <DropdownMenu.Root>
          <DropdownMenu.Trigger>Actions</DropdownMenu.Trigger>
          <DropdownMenu.Portal>
            <DropdownMenu.Content className="popup" sideOffset={4}>
              {commands.map((command) => <DropdownMenu.Item key={command} className="item" onSelect={() => change({ command })}>{command}</DropdownMenu.Item>)}
            </DropdownMenu.Content>
          </DropdownMenu.Portal>
        </DropdownMenu.Root>
        <Notifier order={order} change={change} />
      </div>
    </section>
    <section>
      <Tabs.Root value={order.panel} onValueChange={(panel) => change({ panel })}>
        <Tabs.List className="row">{Object.keys(panels).map((panel) => <Tabs.Trigger key={panel} value={panel}>{panel}</Tabs.Trigger>)}</Tabs.List>
        {Object.entries(panels).map(([panel, text]) => <Tabs.Content key={panel} value={panel}><p>{text}</p></Tabs.Content>)}
      </Tabs.Root>
      <Couriers order={order} change={change} />
    </section>
  </>
));
