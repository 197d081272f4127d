package persist_test

import (
	"bytes"
	"fmt"
	"log"
	"os"

	"github.com/kermes/kermes/persist"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func printer(label string) func([]byte, persist.Place) error {
	return func(data []byte, _ persist.Place) error {
		fmt.Printf("%s: %s\n", label, data)
		return nil
	}
}

func Example() {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(dir)
	loader := persist.Loader{Chunk: printer("chunk"), Record: printer("record")}

	store, err := persist.Open(dir, nil, loader)
	check(err)
	position, err := store.Append([]byte("add kim"))
	check(err)
	check(store.Await(position))

	snapshot, err := store.PrepareSnapshot()
	check(err)
	defer snapshot.Abort()
	check(snapshot.Cut()) // with writers kept out
	_, err = store.Append([]byte("add lee"))
	check(err)
	check(snapshot.WriteChunk([]byte("members kim")))
	check(snapshot.Commit())
	check(store.Close())

	store, err = persist.Open(dir, nil, loader)
	check(err)
	check(store.Close())
	// Output:
	// chunk: members kim
	// record: add lee
}

func ExampleSnapshotWriter() {
	var backup bytes.Buffer
	w := persist.NewSnapshotWriter(&backup)
	check(w.WriteChunk([]byte("members kim lee")))
	check(w.Finish())

	check(persist.ReadSnapshot(bytes.NewReader(backup.Bytes()), persist.Loader{Chunk: printer("chunk")}))

	backup.Truncate(60)
	fmt.Println(persist.ReadSnapshot(&backup, persist.Loader{}))
	// Output:
	// chunk: members kim lee
	// at offset 40: the data is damaged: the data ends too soon
}
