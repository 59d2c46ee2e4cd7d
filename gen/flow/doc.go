// Package flow is the graph of an app's controls and code. It guides exploration, and measures nothing.
//
// # JSON
//
//	{"format": 1, "vertices": [
//	{"kind":"control","name":"id/add","screen":"com.example.Main"},
//	{"kind":"listener","name":"<com.example.Main: void onClick(android.view.View)>"},
//	{"kind":"statement","name":"<com.example.Main: void onClick(android.view.View)>@0000","label":"invoke-virtual …","opens_screen":true}
//	], "edges": [
//	[0,1],
//	[1,2]
//	]}
//
// An edge is two indexes into vertices. Names are unique; label, screen and opens_screen are optional. The same APK always gives the same
// file. A newer format is refused.
//
// DroidGraph's JSON is told by its nodes, and is converted like this:
//
//   - CONTROL: A control named id/ and its control. Those of one name are merged.
//   - LISTENER, LIFECYCLE: The same kind, named by its method.
//   - METHOD, CALLBACK, DUMMY: A method.
//   - UNIT: A statement, named by its method, @ and its id, and labelled with its Jimple.
package flow
