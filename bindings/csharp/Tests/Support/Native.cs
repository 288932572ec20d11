using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using System.Threading.Tasks;

namespace Ambit.Tests
{
    /// <summary>The native programs that the tests run.</summary>
    internal static class Native
    {
        public static string Build { get; set; } = "";
        public static string Package { get; set; } = "";

        public static string Program(string name) => Path.Combine(Build, "bin", name);

        public static Process Start(string program, string[] arguments, string folder = "") =>
            Process.Start(new ProcessStartInfo(program)
            {
                WorkingDirectory = folder,
                Arguments = string.Join(" ", arguments.Select(argument => $"\"{argument}\"")),
                UseShellExecute = false,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
            });

        public static (bool Succeeded, string Output) Try(string program, params string[] arguments)
        {
            using Process process = Start(program, arguments);
            Task<string> errors = process.StandardError.ReadToEndAsync();
            string output = process.StandardOutput.ReadToEnd() + errors.Result;
            process.WaitForExit();
            return (process.ExitCode == 0, output);
        }

        public static string Run(string program, params string[] arguments)
        {
            (bool succeeded, string output) = Try(program, arguments);
            Expect.True(succeeded, output);
            return output;
        }

        public static string Inspect(params string[] arguments) =>
            Run(Program("ambit-inspect"), arguments);
    }

    internal sealed class TempFolder : IDisposable
    {
        public string Root { get; } = Directory.CreateDirectory(
            Path.Combine(Path.GetTempPath(), Path.GetRandomFileName())).FullName;

        public string Write(string name, string text)
        {
            File.WriteAllText(Path.Combine(Root, name), text);
            return Path.Combine(Root, name);
        }

        public void Dispose() => Directory.Delete(Root, recursive: true);
    }

    /// <summary>A server on free loopback ports, for one test.</summary>
    internal sealed class Server : IDisposable
    {
        private readonly TempFolder folder = new TempFolder();
        private readonly Process process;
        private readonly string greeting = "";

        public Server(string program, params string[] settings)
        {
            string[] all = settings
                .Concat(new[] { "net.udp_port=0", "net.http_port=0", "admin.port=0" })
                .SelectMany(setting => new[] { "--set", setting }).ToArray();
            process = Native.Start(Native.Program(program), all, folder.Root);
            while (AdminUrl.Length == 0)
            {
                greeting += (process.StandardError.ReadLine() ??
                    throw new IOException($"{program} did not start: {greeting}")) + "\n";
            }
        }

        public string Url => Said(@"players (http:\S+)");
        public string AdminUrl => Said(@"inspector (http:\S+)");
        public string UdpAddress => Said(@"udp (127\S+)");

        public void Command(params string[] words) => Native.Run(
            Native.Program("ambit-server"),
            new[] { "ctl", "--admin", AdminUrl }.Concat(words).ToArray());

        public void Dispose()
        {
            process.Kill();
            process.WaitForExit();
            process.Dispose();
            folder.Dispose();
        }

        private string Said(string pattern) => Regex.Match(greeting, pattern).Groups[1].Value;
    }
}
