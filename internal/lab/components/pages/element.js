import { computed, createApp, ref } from "vue/dist/vue.esm-bundler.js";
import ElementPlus, { ElMessage } from "element-plus";
import { changed, cities, commands, countries, couriers, extras, firstOrder, matching, pageSize, panels, priorities, receipt } from "./order.js";
import "element-plus/dist/index.css";
import "./layout.css";

const template = `
<main>
  <section>
    <el-form label-position="top" @submit.prevent>
      <el-form-item label="Country">
        <el-select :model-value="order.country" @update:model-value="change({ country: $event })">
          <el-option v-for="name in countries" :key="name" :value="name" />
        </el-select>
      </el-form-item>
      <el-form-item label="Extras">
        <el-select multiple :model-value="order.extras" @update:model-value="change({ extras: $event })">
          <el-option v-for="name in extras" :key="name" :value="name" />
        </el-select>
      </el-form-item>
      <el-form-item label="City">
        <el-autocomplete v-model="query" :fetch-suggestions="suggest" @select="change({ city: $event.value })" />
      </el-form-item>
      <el-form-item label="Day">
        <el-date-picker value-format="YYYY-MM-DD" :model-value="order.day" @update:model-value="change({ day: $event ?? '' })" />
      </el-form-item>
      <el-slider aria-label="Tip" :step="10" :marks="{ 0: '0%', 50: '50%', 100: '100%' }" :model-value="order.tip" @update:model-value="change({ tip: $event })" />
    </el-form>
    <el-space>
      <el-button @click="edit">Edit</el-button>
      <el-dropdown @command="change({ command: $event })">
        <el-button>Actions</el-button>
        <template #dropdown>
          <el-dropdown-menu>
            <el-dropdown-item v-for="name in commands" :key="name" :command="name">{{ name }}</el-dropdown-item>
          </el-dropdown-menu>
        </template>
      </el-dropdown>
      <el-button @click="notify">Notify</el-button>
    </el-space>
    <el-dialog v-model="editing" title="Edit order" width="500">
      <el-form @submit.prevent>
        <el-form-item label="Title" required><el-input v-model="draft.title" /></el-form-item>
        <el-form-item label="Priority">
          <el-select v-model="draft.priority"><el-option v-for="name in priorities" :key="name" :value="name" /></el-select>
        </el-form-item>
      </el-form>
      <template #footer>
        <el-button @click="editing = false">Cancel</el-button>
        <el-button type="primary" @click="change(draft); editing = false">Save</el-button>
      </template>
    </el-dialog>
  </section>
  <section>
    <el-tabs :model-value="order.panel" @update:model-value="change({ panel: $event })">
      <el-tab-pane v-for="(text, name) in panels" :key="name" :label="name" :name="name">{{ text }}</el-tab-pane>
    </el-tabs>
    <el-table :data="rows" row-key="id" @sort-change="sort" @selection-change="change({ couriers: $event.map(({ name }) => name) })">
      <el-table-column type="selection" reserve-selection />
      <el-table-column prop="name" label="Name" />
      <el-table-column prop="age" label="Age" sortable="custom" />
    </el-table>
    <el-pagination layout="prev, pager, next" :total="total" :page-size="pageSize" v-model:current-page="page" />
  </section>
  <aside>
    <label v-for="[label, text] in receipt(order)" :key="label">{{ label }} <output>{{ text }}</output></label>
  </aside>
</main>`;

function setup() {
  const order = ref(firstOrder);
  const draft = ref({});
  const editing = ref(false);
  const page = ref(1);
  const direction = ref(0);
  const change = (changes) => (order.value = changed(order.value, changes));
  return {
    commands, countries, extras, pageSize, panels, priorities, receipt, order, draft, editing, page, change,
    query: ref(""),
    total: couriers.length,
    rows: computed(() => couriers.toSorted((one, other) => direction.value * (one.age - other.age)).slice((page.value - 1) * pageSize, page.value * pageSize)),
    sort: (sorting) => (direction.value = { ascending: 1, descending: -1 }[sorting.order] ?? 0),
    suggest: (query, answer) => answer(matching(cities, query).map((value) => ({ value }))),
    edit() {
      draft.value = { title: order.value.title, priority: order.value.priority };
      editing.value = true;
    },
    notify() {
      change({ notices: order.value.notices + 1 });
      ElMessage.success(`Notice ${order.value.notices} sent`);
    },
  };
}

createApp({ template, setup }).use(ElementPlus).mount("#root");
