package disk

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func listCache(t testing.TB) Cache[[]string] {
	return Cache[[]string]{Path: filepath.Join(t.TempDir(), "cache"), Key: []string{"list 1", "a"}, Layout: Texts[string]}
}

func TestCacheHitsUnderItsKeyOnly(t *testing.T) {
	cache, want := listCache(t), []string{"", "caf\xe9\x00"}
	if _, hit := cache.Load(); hit {
		t.Error("a hit before anything was saved")
	}
	cache.Save(want)
	if got, hit := cache.Load(); !hit || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, hit)
	}
	cache.Key = []string{"list 1a"}
	if _, hit := cache.Load(); hit {
		t.Error("a hit under another key")
	}
}

func TestDamagedCacheIsAMiss(t *testing.T) {
	cache := listCache(t)
	cache.Save([]string{"one", "two"})
	whole, err := os.ReadFile(cache.Path)
	must(t, err)
	damaged := []string{"gitvow policy snapshot 1\n\x00\x00\x00\x00\x00\x00\x00\x00", "absent /etc/gitconfig"}
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 0x80
		damaged = append(damaged, string(flipped), string(whole[:i]))
	}
	for _, data := range damaged {
		write(t, cache.Path, data)
		if got, hit := cache.Load(); hit || got != nil {
			t.Fatalf("%q is taken for %q", data, got)
		}
	}
}

// FuzzCache gets past the checksum, and checks that what is read survives another round.
func FuzzCache(f *testing.F) {
	f.Add("\x00\x00\x02\x01a\x00")
	f.Add("\x00\x00\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01")
	cache := listCache(f)
	cache.Key = nil
	f.Fuzz(func(t *testing.T, body string) {
		data := cacheHeader + body
		write(t, cache.Path, string(binary.LittleEndian.AppendUint64([]byte(data), checksum(data))))
		first, hit := cache.Load()
		if !hit {
			return
		}
		cache.Save(first)
		if second, hit := cache.Load(); !hit || !slices.Equal(first, second) {
			t.Errorf("%q became %q", first, second)
		}
	})
}
