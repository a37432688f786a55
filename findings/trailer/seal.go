package trailer

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"gitvow/findings"
	"gitvow/findings/seal"
	"gitvow/gitx"
)

const (
	sealVersion = "1"
	sealFields  = 5
	noBlob      = "00000000"
	noField     = "-"
)

// Seal is what a Gitvow-Seal trailer says about the decision that it names.
type Seal struct {
	Via findings.Via
	// Change holds abbreviated blob ids and the digest, with no path and no
	// modes. It is zero for a finding that concerns no file.
	Change findings.Change
}

// lineHash names a decision trailer, whatever its white space.
type lineHash [4]byte

func sealLine(decision string, answer findings.Answer) string {
	sum := sha256.Sum256([]byte(decision))
	blobs, digest := noField, noField
	if change := answer.Change; change.Old.Blob != "" || change.New.Blob != "" {
		blobs = Blobs(change.Change)
		digest = change.Digest.Hex()
	}
	via := cmp.Or(findings.Word(string(answer.Via)), noField)
	return fmt.Sprintf("%s %s %x %s %s %s", keySeal, sealVersion, lineHash(sum[:]), via, blobs, digest)
}

// Blobs returns a change's blob ids as a seal spells them: "3b18e512..9daeafb9".
func Blobs(change gitx.Change) string {
	return cmp.Or(seal.Short(change.Old), noBlob) + ".." + cmp.Or(seal.Short(change.New), noBlob)
}

func parseSeal(fields []string) (names lineHash, parsed Seal, ok bool) {
	if len(fields) != sealFields || fields[0] != sealVersion || !isHex(fields[1], 2*len(names)) {
		return names, parsed, false
	}
	_, _ = hex.Decode(names[:], []byte(fields[1])) // checked above
	if fields[2] != noField {
		parsed.Via = findings.Via(fields[2])
	}
	if fields[3] == noField && fields[4] == noField {
		return names, parsed, true
	}
	before, after, _ := strings.Cut(fields[3], "..")
	digest, err := strconv.ParseUint(fields[4], 16, 64)
	parsed.Change = findings.Change{
		Change: gitx.Change{Old: blob(before), New: blob(after)}, Digest: findings.Digest(digest),
	}
	hasBlobs := isHex(before, seal.BlobDigits) && isHex(after, seal.BlobDigits)
	return names, parsed, err == nil && isHex(fields[4], digestDigits) && hasBlobs
}

func blob(id string) gitx.Entry {
	if id == noBlob {
		return gitx.Entry{}
	}
	return gitx.Entry{Blob: gitx.ObjectID(id)}
}

func isHex(text string, digits int) bool {
	return len(text) == digits && strings.Trim(text, "0123456789abcdef") == ""
}
