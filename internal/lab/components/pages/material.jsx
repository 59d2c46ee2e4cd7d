import { useState } from "react";
import dayjs from "dayjs";
import {
  Autocomplete, Button, Dialog, DialogActions, DialogContent, DialogTitle, FormControl, InputLabel, Menu, MenuItem, Select,
  Slider, Snackbar, Stack, Tab, Tabs, TextField,
} from "@mui/material";
import { DataGrid } from "@mui/x-data-grid";
import { DatePicker, LocalizationProvider } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { cities, commands, countries, couriers, extras, pageSize, panels, priorities } from "./order.js";
import { show } from "./shell.jsx";

const columns = [{ field: "name", headerName: "Name", width: 150 }, { field: "age", headerName: "Age", type: "number", width: 150 }];
const marks = [0, 50, 100].map((value) => ({ value, label: value + "%" }));

function Choice({ label, options, onChange, ...rest }) {
  return (
    <FormControl fullWidth>
      <InputLabel id={label + "-label"}>{label}</InputLabel>
      <Select labelId={label + "-label"} label={label} onChange={(event) => onChange(event.target.value)} {...rest}>
        {options.map((option) => <MenuItem key={option} value={option}>{option}</MenuItem>)}
      </Select>
    </FormControl>
  );
}

function Day({ order, change }) {
  const [day, setDay] = useState(dayjs(order.day));
  const take = (value) => {
    setDay(value);
    change({ day: value?.isValid() ? value.format("YYYY-MM-DD") : "" });
  };
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <DatePicker label="Day" value={day} onChange={take} />
    </LocalizationProvider>
  );
}

function Editor({ order, change }) {
  const [open, setOpen] = useState(false);
  const [draft, setDraft] = useState({});
  const begin = () => {
    setDraft({ title: order.title, priority: order.priority });
    setOpen(true);
  };
  const save = () => {
    change(draft);
    setOpen(false);
  };
  return (
    <>
      <Button variant="outlined" onClick={begin}>Edit</Button>
      <Dialog open={open} onClose={() => setOpen(false)}>
        <DialogTitle>Edit order</DialogTitle>
        <DialogContent>
          <Stack spacing={2} sx={{ paddingTop: 1 }}>
            <TextField autoFocus required label="Title" value={draft.title} onChange={(event) => setDraft({ ...draft, title: event.target.value })} />
            <Choice label="Priority" options={priorities} value={draft.priority} onChange={(priority) => setDraft({ ...draft, priority })} />
          </Stack>
        </DialogContent>
        <DialogActions>
          <Button onClick={() => setOpen(false)}>Cancel</Button>
          <Button onClick={save}>Save</Button>
        </DialogActions>
      </Dialog>
    </>
  );
}

function Commands({ change }) {
  const [anchor, setAnchor] = useState(null);
  const run = (command) => {
    change({ command });
    setAnchor(null);
  };
  return (
    <>
      <Button aria-haspopup="true" aria-expanded={anchor ? "true" : undefined} onClick={(event) => setAnchor(event.currentTarget)}>Actions</Button>
      <Menu anchorEl={anchor} open={anchor !== null} onClose={() => setAnchor(null)}>
        {commands.map((command) => <MenuItem key={command} onClick={() => run(command)}>{command}</MenuItem>)}
      </Menu>
    </>
  );
}

function Notifier({ order, change }) {
  const [open, setOpen] = useState(false);
  const notify = () => {
    change({ notices: order.notices + 1 });
    setOpen(true);
  };
  return (
    <>
      <Button onClick={notify}>Notify</Button>
      <Snackbar key={order.notices} open={open} autoHideDuration={6000} onClose={(_, reason) => reason !== "clickaway" && setOpen(false)} message={`Notice ${order.notices} sent`} />
    </>
  );
}

function Couriers({ change }) {
  const take = ({ type, ids }) => change({ couriers: couriers.filter(({ id }) => ids.has(id) === (type === "include")).map(({ name }) => name) });
  return (
    <div style={{ height: 340 }}>
      <DataGrid
        label="Couriers" rows={couriers} columns={columns} checkboxSelection disableRowSelectionOnClick onRowSelectionModelChange={take}
        initialState={{ pagination: { paginationModel: { pageSize } } }} pageSizeOptions={[pageSize]}
      />
    </div>
  );
}

show(({ order, change }) => (
  <>
    <section>
      <Choice label="Country" options={countries} value={order.country} onChange={(country) => change({ country })} />
      <Choice label="Extras" multiple options={extras} value={order.extras} onChange={(chosen) => change({ extras: chosen })} />
      <Autocomplete options={cities} value={order.city || null} onChange={(_, city) => change({ city: city ?? "" })} renderInput={(field) => <TextField {...field} label="City" />} />
      <Day order={order} change={change} />
      <Slider aria-label="Tip" step={10} marks={marks} valueLabelDisplay="auto" value={order.tip} onChange={(_, tip) => change({ tip })} />
      <Stack direction="row" spacing={2}>
        <Editor order={order} change={change} />
        <Commands change={change} />
        <Notifier order={order} change={change} />
      </Stack>
    </section>
    <section>
      <Tabs value={order.panel} onChange={(_, panel) => change({ panel })}>
        {Object.keys(panels).map((panel) => <Tab key={panel} value={panel} label={panel} />)}
      </Tabs>
      <div role="tabpanel">{panels[order.panel]}</div>
      <Couriers change={change} />
    </section>
  </>
));
