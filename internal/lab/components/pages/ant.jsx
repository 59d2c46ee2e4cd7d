import { useState } from "react";
import dayjs from "dayjs";
import { AutoComplete, Button, DatePicker, Dropdown, Form, Input, message, Modal, Select, Slider, Space, Table, Tabs } from "antd";
import { cities, commands, countries, couriers, extras, matching, pageSize, panels, priorities } from "./order.js";
import { show } from "./shell.jsx";

const columns = [{ title: "Name", dataIndex: "name" }, { title: "Age", dataIndex: "age", sorter: (one, other) => one.age - other.age }];
const optionsOf = (names) => names.map((name) => ({ value: name.toLowerCase(), label: name }));
const nameOf = (names, value) => names.find((name) => name.toLowerCase() === value);

function City({ change }) {
  const [found, setFound] = useState([]);
  const onSearch = (query) => setFound(query ? matching(cities, query) : []);
  return (
    <Form.Item label="City" htmlFor="city">
      <AutoComplete id="city" options={found.map((value) => ({ value }))} showSearch={{ onSearch }} onSelect={(city) => change({ city })} />
    </Form.Item>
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
      <Button onClick={begin}>Edit</Button>
      <Modal title="Edit order" open={open} okText="Save" onOk={save} onCancel={() => setOpen(false)}>
        <Form>
          <Form.Item label="Title" htmlFor="title" required>
            <Input id="title" value={draft.title} onChange={(event) => setDraft({ ...draft, title: event.target.value })} />
          </Form.Item>
          <Form.Item label="Priority" htmlFor="priority">
            <Select id="priority" options={priorities.map((value) => ({ value }))} value={draft.priority} onChange={(priority) => setDraft({ ...draft, priority })} />
          </Form.Item>
        </Form>
      </Modal>
    </>
  );
}

function Notifier({ order, change }) {
  const [messages, holder] = message.useMessage();
  const notify = () => {
    change({ notices: order.notices + 1 });
    messages.success(`Notice ${order.notices + 1} sent`);
  };
  return <>{holder}<Button onClick={notify}>Notify</Button></>;
}

show(({ order, change }) => (
  <>
    <section>
      <Form layout="vertical">
        <Form.Item label="Country" htmlFor="country">
          <Select id="country" options={optionsOf(countries)} value={order.country.toLowerCase()} onChange={(value) => change({ country: nameOf(countries, value) })} />
        </Form.Item>
        <Form.Item label="Extras" htmlFor="extras">
          <Select id="extras" mode="multiple" options={extras.map((value) => ({ value }))} value={order.extras} onChange={(chosen) => change({ extras: chosen })} />
        </Form.Item>
        <City change={change} />
        <Form.Item label="Day" htmlFor="day">
          <DatePicker id="day" defaultValue={dayjs(order.day)} onChange={(day) => change({ day: day?.format("YYYY-MM-DD") ?? "" })} />
        </Form.Item>
        <Slider ariaLabelForHandle="Tip" step={10} marks={{ 0: "0%", 50: "50%", 100: "100%" }} value={order.tip} onChange={(tip) => change({ tip })} />
      </Form>
      <Space>
        <Editor order={order} change={change} />
        <Dropdown menu={{ items: commands.map((key) => ({ key, label: key })), onClick: ({ key }) => change({ command: key }) }}>
          <Button>Actions</Button>
        </Dropdown>
        <Notifier order={order} change={change} />
      </Space>
    </section>
    <section>
      <Tabs activeKey={order.panel} onChange={(panel) => change({ panel })} items={Object.entries(panels).map(([key, children]) => ({ key, label: key, children }))} />
      <Table rowKey="name" columns={columns} dataSource={couriers} pagination={{ pageSize }} rowSelection={{ onChange: (names) => change({ couriers: names }) }} />
    </section>
  </>
));
