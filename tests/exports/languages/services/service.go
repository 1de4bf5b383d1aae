// A server and a client around the manual's example.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"

	api "example.test/shop/apierrors"
)

func get(url string) *http.Response {
	response, err := http.Get(url)
	if err != nil {
		panic(err)
	}
	return response
}

func main() {
	switch os.Args[1] {
	case "serve":
		serve()
	case "read":
		fmt.Print(explain(get(os.Args[2])))
	case "read-earlier":
		var earlier *api.NoSuchInvoice
		errors.As(api.Read(get(os.Args[2])), &earlier)
		fmt.Print(earlier.InvoiceID)
	case "fail":
		fail()
	}
}

func fail() {
	var sent, received struct {
		Error *api.Failure `json:"error"`
	}
	sent.Error, _ = api.AsyncBillingExportFailed{Month: "2026-12"}.InLanguage("ja")
	resource, _ := json.Marshal(sent)
	_ = json.Unmarshal(resource, &received)
	var failed *api.AsyncBillingExportFailed
	if errors.As(received.Error, &failed) && errors.Is(failed, api.ErrAsyncBillingExportFailed) &&
		!errors.Is(failed, api.ErrAsyncMailBounced) && !errors.As(api.ParseFailure([]byte("{}")), &failed) {
		fmt.Printf("%s\n%s", resource, failed.Month)
	}
}

func serve() {
	fields := []api.FieldError{{Code: "missing", Pointer: "#/to"}}
	for path, err := range map[string]error{
		"/card":         fmt.Errorf("charging: %w", &api.BillingCardDeclined{Amount: 4800, Last4: "0005"}),
		"/variables":    api.MailVariableMissing{Names: []string{"name", "date"}},
		"/limit":        api.RateLimitExceeded{Limit: 60}.With(api.WithHeader("Retry-After", "7")),
		"/invalid":      api.ValidationError{Errors: fields},
		"/earlier-name": api.NoSuchInvoice{InvoiceID: "inv_42"},
		"/relayed":      api.Parse(404, nil, []byte(`{"code": "E1001", "invoice_id": "secret"}`), nil),
	} {
		err := err
		http.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) { responder.Write(w, r, err) })
	}
	http.HandleFunc("/invoice", serveInvoice)
	panic(http.ListenAndServe("127.0.0.1:"+os.Args[2], nil))
}
