// Package recipes shows common jobs done with a keyspace. Each is an Example whose
// output is checked; docs/recipes.md lists them. It exports nothing.
package recipes
